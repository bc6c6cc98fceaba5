import { execFileSync } from 'node:child_process';
import { type Browser, chromium, type Page } from 'playwright-core';

export function startBrowser(): Promise<Browser> {
  const executablePath = execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
  return chromium.launch({ executablePath });
}

export async function logInOn(page: Page, user: string, password: string): Promise<void> {
  await page.getByLabel('User').fill(user);
  await page.getByLabel('Password').fill(password);
  await page.getByRole('button', { name: 'Log in' }).click();
}

export async function send(page: Page, button: 'Run' | 'Explain', sql: string): Promise<void> {
  await page.getByRole('link', { name: 'SQL' }).click();
  await page.getByLabel('Statement').fill(sql);
  await page.getByRole('button', { name: button, exact: true }).click();
}
