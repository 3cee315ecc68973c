#!/usr/bin/env node
import { Command } from 'commander';
import { UserError } from '../errors.ts';
import { StorageUnavailable } from '../storage/database.ts';
import { VERSION } from '../version.ts';

const COMMANDS: Record<string, () => Promise<(program: Command) => void>> = {
  init: async () => (await import('./init.ts')).addInitCommand,
  serve: async () => (await import('./serve.ts')).addServeCommand,
  import: async () => (await import('./import.ts')).addImportCommand,
  export: async () => (await import('./export.ts')).addExportCommand,
  settings: async () => (await import('./settings.ts')).addSettingsCommand,
  shop: async () => (await import('./shop.ts')).addShopCommand,
  doctor: async () => (await import('./doctor.ts')).addDoctorCommand,
  token: async () => (await import('./token.ts')).addTokenCommand,
  staff: async () => (await import('./staff.ts')).addStaffCommand,
  'admin-key': async () => (await import('./admin-key.ts')).addAdminKeyCommand,
  'oauth-client': async () => (await import('./oauth-client.ts')).addOAuthClientCommand,
  platform: async () => (await import('./platform.ts')).addPlatformCommand,
  'signing-key': async () => (await import('./signing-key.ts')).addSigningKeyCommand,
  backup: async () => (await import('./backup.ts')).addBackupCommand,
  restore: async () => (await import('./backup.ts')).addRestoreCommand,
  stdio: async () => (await import('./serve.ts')).addStdioCommand,
};

const program = new Command('ucp-grocer')
  .description('Lets AI agents shop at a grocery, over the Universal Commerce Protocol.')
  .version(VERSION)
  .showHelpAfterError('Add --help for usage.');

// Only the command that is named is loaded, so that it starts quickly. Help, and a mistyped name, need them all.
const named = Object.entries(COMMANDS).filter(([name]) => name === process.argv[2]);
for (const [, load] of named.length > 0 ? named : Object.entries(COMMANDS)) (await load())(program);

try {
  await program.parseAsync();
} catch (error) {
  // A system call's own message names the file and the cause.
  const isExpected =
    error instanceof UserError || error instanceof StorageUnavailable || Object.hasOwn(error as object, 'syscall');
  console.error(isExpected ? `error: ${(error as Error).message}` : error);
  process.exitCode = 1;
}
