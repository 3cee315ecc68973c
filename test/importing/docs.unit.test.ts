import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { FIELDS } from '../../src/importing/fields.ts';

test('the column reference names every field', () => {
  const reference = readFileSync('docs/columns.md', 'utf8');
  const inARange = /^(address_line_[2-4]|(tues|wednes|thurs|fri|satur)day_hours)$/;
  const fields = Object.values(FIELDS).flatMap(Object.keys);
  expect(fields.filter((field) => !inARange.test(field) && !reference.includes(`\`${field}\``))).toEqual([]);
});
