// Real Chromium, watched for anything that the page must never do.
import assert from 'node:assert/strict'
import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { chromium } from 'playwright-core'

function executable() {
  const candidates = process.env.PATH.split(delimiter).flatMap(dir => ['chromium', 'chromium-browser', 'google-chrome'].map(name => join(dir, name)))
  const found = process.env.CHROMIUM_BIN ?? candidates.find(existsSync)
  assert.ok(found, 'Chromium is needed. Put it on the PATH, or name it in CHROMIUM_BIN.')
  return found
}

export function launch() {
  return chromium.launch({
    executablePath: executable(),
    args: [
      '--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update', '--disable-sync',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ],
  })
}

/**
 * Collects console errors (policy violations among them), uncaught errors, alerts, and requests
 * that leave `base`. With `only`, it ignores what comes from other addresses than `base`, such as a host's own page.
 */
export function watch(page, base, { only = false } = {}) {
  const faults = []
  const ours = url => !only || url.includes(base)
  page.on('console', message => message.type() === 'error' && ours(message.location().url) && faults.push(`console: ${message.text()}`))
  page.on('pageerror', error => ours(error.stack ?? '') && faults.push(`uncaught: ${error.stack}`))
  page.on('dialog', dialog => faults.push(`alert: ${dialog.message()}`) && dialog.dismiss())
  page.on('request', request => ours(request.frame().url()) && !request.url().startsWith(base) && faults.push(`outside request: ${request.url()}`))
  return {
    /** Fails on any fault but those that match a pattern, and on a pattern that matches none. */
    check(...expected) {
      const seen = faults.splice(0)
      assert.deepEqual(seen.filter(fault => !expected.some(pattern => pattern.test(fault))), [])
      assert.deepEqual(expected.filter(pattern => !seen.some(fault => pattern.test(fault))), [])
    },
  }
}
