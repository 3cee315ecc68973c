import type { JSX } from 'preact';
import { MAX_NOTE_LENGTH } from '../../checkout/checkout-request.ts';
import { CONSENT_WORDS } from '../../checkout/consent.ts';
import type { Slot } from '../../checkout/slots.ts';
import { wishesOf } from '../../checkout/wishes.ts';
import { formatMoney, scaleAmount } from '../../money.ts';
import type { Substitution } from '../../orders/order.ts';
import { SignInHint } from '../viewer.tsx';
import { describeSubstitution } from '../wording.ts';
import { BUYER_LENGTHS, slotField, substitutionValue, timetableOf } from './details-form.ts';
import { Choice, Input, Optional, PlaceFact, StepFrame } from './parts.tsx';
import { type StepProps, stepPath } from './steps.ts';

const TIP_PERCENTS = [5, 10, 15];
const SUBSTITUTES_OFFERED = 3;
/** Each takes a search. */
const MAX_LINES_WITH_SUBSTITUTES = 60;

export function DetailsPage(props: StepProps): JSX.Element {
  const { review, refused } = props;
  const { checkout, visit } = review;
  const { settings } = visit.shop;
  return (
    <StepFrame {...props} step="details" title="Time and details">
      <dl class="card fact-list">
        <PlaceFact {...props} />
      </dl>
      <form method="post" action={stepPath(checkout, 'details')}>
        <Times {...props} />
        <Contact {...props} />
        <section class="card" aria-labelledby="picking">
          <h2 id="picking">If something has run out</h2>
          <p class="muted">We pick the best match, unless you choose otherwise.</p>
          <Wishes {...props} />
          <label class="field">
            Notes for the picker{visit.place.method === 'delivery' && ' or the driver'}
            <Optional />
            <textarea id="notes" name="notes" rows={2} maxLength={MAX_NOTE_LENGTH}>
              {refused?.fields.notes ?? checkout.notes}
            </textarea>
          </label>
        </section>
        <section class="card" aria-labelledby="extras">
          <h2 id="extras">{settings.checkout.tips ? 'Tip and discount' : 'Discount'}</h2>
          {settings.checkout.tips && <Tip {...props} />}
          <Input
            label={['Discount code', <Optional />]}
            name="codes"
            value={checkout.codes?.join(' ')}
            autocomplete="off"
            refused={refused}
          />
        </section>
        {settings.checkout.consents.length > 0 && <Consents {...props} />}
        <button type="submit" class="primary">
          Review order
        </button>
      </form>
    </StepFrame>
  );
}

/** No time is chosen for the shopper: one that has filled up leaves the choice empty. */
function Times({ review: { slots, slot, visit }, refused }: StepProps): JSX.Element {
  const chosen = refused ? slots.find(({ id }) => id === refused.fields[slotField(refused.fields)]) : slot;
  const days = new Map<string, Slot[]>();
  for (const each of slots) days.set(each.day, [...(days.get(each.day) ?? []), each]);
  const shownDay = [chosen?.day, refused?.fields.day, slots[0]?.day].find((day) => day && days.has(day));
  return (
    <fieldset class="card" id="slot">
      <legend>
        <h2>{visit.place.method === 'pickup' ? 'Pickup time' : 'Delivery time'}</h2>
      </legend>
      <input type="hidden" name="timetable" value={timetableOf(visit.place)} />
      <div class="chips days">
        {[...days].map(([day, times]) => (
          <>
            <Choice look="chip" name="day" value={day} checked={day === shownDay}>
              {day}
            </Choice>
            <fieldset class="chips times" aria-label={`Times on ${day}`}>
              {times.map((each) => (
                <Choice look="chip" name={slotField({ day })} value={each.id} checked={each === chosen}>
                  {each.time.replace(/:00(?= [AP]M)/g, '')}
                </Choice>
              ))}
            </fieldset>
          </>
        ))}
      </div>
    </fieldset>
  );
}

function Contact({ review: { checkout, buyer }, showsDetails, refused }: StepProps): JSX.Element {
  const part = (name: keyof typeof BUYER_LENGTHS, autocomplete: string) => ({
    name,
    autocomplete,
    refused,
    value: showsDetails ? buyer[name] : undefined,
    maxLength: BUYER_LENGTHS[name],
  });
  const isKnown = !showsDetails && Boolean(buyer.email);
  const inputs = (
    <>
      <div class="pair">
        <Input label={['First name', <Optional />]} {...part('first_name', 'given-name')} />
        <Input label={['Last name', <Optional />]} {...part('last_name', 'family-name')} />
      </div>
      <Input label="E-mail address" type="email" {...part('email', 'email')} required={!isKnown} />
      <Input label={['Phone', <Optional />]} type="tel" {...part('phone_number', 'tel')} />
    </>
  );
  return (
    <section class="card" aria-labelledby="contact">
      <h2 id="contact">Contact</h2>
      {!showsDetails && <SignInHint returnTo={stepPath(checkout, 'details')} />}
      {isKnown ? (
        <details open={Object.keys(BUYER_LENGTHS).some((name) => refused?.fields[name] || refused?.problems[name])}>
          <summary>Use other details than your saved ones</summary>
          {inputs}
        </details>
      ) : (
        inputs
      )}
    </section>
  );
}

function Wishes({ review: { checkout, visit, basket }, refused }: StepProps): JSX.Element {
  const wishOf = wishesOf(checkout);
  return (
    <details open={Object.keys(refused?.problems ?? {}).some((name) => name.startsWith('note:'))}>
      <summary>Choose for each item</summary>
      {basket.lines.map(({ variant }, index) => {
        const { substitution, note } = wishOf(variant.id);
        const others =
          index < MAX_LINES_WITH_SUBSTITUTES
            ? visit.shop.search.alternatives(variant, visit.till, SUBSTITUTES_OFFERED)
            : [];
        const choices: Substitution[] = [
          { type: 'best_match' },
          { type: 'refund' },
          ...others.map(({ id, title }): Substitution => ({ type: 'specific', item_id: id, title })),
          substitution as Substitution,
        ];
        const name = `substitution:${variant.id}`;
        const chosen = refused?.fields[name] ?? substitutionValue(substitution as Substitution);
        return (
          <div class="wish">
            <label class="field">
              <span class="unseen">If this has run out: </span>
              {variant.title}
              <select name={name}>
                {[...new Map(choices.map((each) => [substitutionValue(each), each]))].map(([value, each]) => (
                  <option value={value} selected={value === chosen}>
                    {describeSubstitution(each)}
                  </option>
                ))}
              </select>
            </label>
            <Input
              label={
                <span class="muted">
                  Note<span class="unseen"> on {variant.title}</span>
                </span>
              }
              name={`note:${variant.id}`}
              value={note}
              maxLength={MAX_NOTE_LENGTH}
              refused={refused}
            />
          </div>
        );
      })}
    </details>
  );
}

function Tip({ review: { basket, visit }, refused }: StepProps): JSX.Element {
  const { subtotal, tip } = basket.bill;
  const amounts = new Set([0, tip, ...TIP_PERCENTS.map((percent) => scaleAmount(subtotal, percent, 100))]);
  const chosen = refused?.fields.tip ?? String(tip);
  return (
    <>
      <fieldset class="chips tips" aria-label="Tip">
        {[...amounts]
          .sort((a, b) => a - b)
          .map((amount) => (
            <Choice look="chip" name="tip" value={amount} checked={String(amount) === chosen}>
              {amount === 0 ? 'No tip' : formatMoney(amount, visit.shop.currency)}
            </Choice>
          ))}
      </fieldset>
      <Input label={['Another tip', <Optional />]} name="other_tip" inputmode="decimal" refused={refused} />
    </>
  );
}

function Consents({ review: { checkout, visit }, refused }: StepProps): JSX.Element {
  return (
    <fieldset class="card">
      <legend>
        <h2>
          Your data
          <Optional />
        </h2>
      </legend>
      {visit.shop.settings.checkout.consents.map((purpose) => (
        <Choice
          type="checkbox"
          name={`consent:${purpose}`}
          value="yes"
          checked={refused ? `consent:${purpose}` in refused.fields : checkout.consent?.[purpose] === true}
        >
          {CONSENT_WORDS[purpose]}
        </Choice>
      ))}
    </fieldset>
  );
}
