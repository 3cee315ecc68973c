import { sql } from 'kysely';
import { connect } from '../../src/storage/open.ts';

/** Every row of every table, as the database itself lists them, in an order that is the same on both. */
export async function contentsOf(storage) {
  const database = await connect(storage);
  const contents = {};
  for (const { name } of await database.read.introspection.getTables()) {
    const { rows } = await sql`select * from ${sql.id(name)}`.execute(database.read);
    contents[name] = rows.map((row) => JSON.stringify(name === 'ucp_grocer_migrations' ? row.name : row)).sort();
  }
  await database.close();
  return contents;
}

export async function write(storage, work) {
  const database = await connect(storage);
  await database.write(work).finally(() => database.close());
}
