#!/usr/bin/env node
import { Command } from 'commander';
import { UserError } from '../errors.ts';
import { StorageUnavailable } from '../storage/database.ts';
import { VERSION } from '../version.ts';
import { addAdminKeyCommand } from './admin-key.ts';
import { addBackupCommand, addRestoreCommand } from './backup.ts';
import { addDoctorCommand } from './doctor.ts';
import { addExportCommand } from './export.ts';
import { addImportCommand } from './import.ts';
import { addInitCommand } from './init.ts';
import { addOAuthClientCommand } from './oauth-client.ts';
import { addPlatformCommand } from './platform.ts';
import { addServeCommand, addStdioCommand } from './serve.ts';
import { addSettingsCommand } from './settings.ts';
import { addShopCommand } from './shop.ts';
import { addSigningKeyCommand } from './signing-key.ts';
import { addStaffCommand } from './staff.ts';
import { addTokenCommand } from './token.ts';

const program = new Command('ucp-grocer')
  .description('Lets AI agents shop at a grocery, over the Universal Commerce Protocol.')
  .version(VERSION)
  .showHelpAfterError('Add --help for usage.');

for (const addCommand of [
  addInitCommand,
  addServeCommand,
  addImportCommand,
  addExportCommand,
  addSettingsCommand,
  addShopCommand,
  addDoctorCommand,
  addTokenCommand,
  addStaffCommand,
  addAdminKeyCommand,
  addOAuthClientCommand,
  addPlatformCommand,
  addSigningKeyCommand,
  addBackupCommand,
  addRestoreCommand,
  addStdioCommand,
]) {
  addCommand(program);
}

try {
  await program.parseAsync();
} catch (error) {
  // A system call's own message names the file and the cause.
  const isExpected =
    error instanceof UserError || error instanceof StorageUnavailable || Object.hasOwn(error as object, 'syscall');
  console.error(isExpected ? `error: ${(error as Error).message}` : error);
  process.exitCode = 1;
}
