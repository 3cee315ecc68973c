/** Amounts are integers in the currency's minor unit, everywhere. */

/** `amount * numerator / denominator` for integers of zero or more, exactly, with a half rounded up. */
export function scaleAmount(amount: number, numerator: number, denominator: number): number {
  const product = amount * numerator;
  if (Number.isSafeInteger(product)) {
    const remainder = product % denominator;
    return (product - remainder) / denominator + (remainder * 2 >= denominator ? 1 : 0);
  }
  const divisor = BigInt(denominator);
  const result = Number((2n * BigInt(amount) * BigInt(numerator) + divisor) / (2n * divisor));
  if (!Number.isSafeInteger(result)) throw new RangeError('The amount is too large to hold exactly.');
  return result;
}

const formats = new Map<string, Intl.NumberFormat>();
const digitsByCurrency = new Map<string, number>();

function formatOf(currency: string): Intl.NumberFormat {
  let format = formats.get(currency);
  if (!format) {
    // Intl shows these without decimals, but ISO 4217, which UCP follows, gives them two.
    const digits = /^(AFN|ALL|COP|HUF|IDR|IRR|LAK|LBP|MGA|MMK|PKR|RSD|SOS|SYP|YER)$/.test(currency) ? 2 : undefined;
    format = new Intl.NumberFormat('en', {
      style: 'currency',
      currency,
      currencyDisplay: 'narrowSymbol',
      minimumFractionDigits: currency === 'IQD' ? 3 : digits,
    });
    formats.set(currency, format);
  }
  return format;
}

/** How many decimals the currency has: 2 for USD, 0 for JPY. */
export function minorDigits(currency: string): number {
  let digits = digitsByCurrency.get(currency);
  if (digits === undefined) {
    digits = formatOf(currency).resolvedOptions().maximumFractionDigits ?? 2;
    digitsByCurrency.set(currency, digits);
  }
  return digits;
}

export function formatMoney(amount: number, currency: string): string {
  return formatOf(currency).format(amount / 10 ** minorDigits(currency));
}

/** With no sign for the currency, as in a file or a form: "5.90". */
export function decimalAmount(amount: number, currency: string): string {
  const digits = minorDigits(currency);
  return (amount / 10 ** digits).toFixed(digits);
}

/** An amount as a person writes it in the settings, `5.99`, in minor units. */
export function toMinorUnits(amount: number, currency: string): number {
  return Math.round(amount * 10 ** minorDigits(currency));
}

export function sumOf<T>(list: readonly T[], amountOf: (entry: T) => number): number {
  let sum = 0;
  for (const entry of list) sum += amountOf(entry);
  return sum;
}

/** Splits `amount`, which is at most the sum of the weights, by weight. The parts add up, and none exceeds its weight. */
export function allocate(amount: number, weights: number[]): number[] {
  let [amountLeft, weightLeft] = [amount, sumOf(weights, (weight) => weight)];
  return weights.map((weight) => {
    const part = weightLeft === 0 ? 0 : scaleAmount(amountLeft, weight, weightLeft);
    amountLeft -= part;
    weightLeft -= weight;
    return part;
  });
}

/** Percentages are held in millionths, so that 8.875% is an integer. */
export const MILLION = 1_000_000;

export function millionthsOf(percent: number): number {
  return Math.round(percent * (MILLION / 100));
}
