#!/usr/bin/env node
// @ts-check
// Runs this platform's botscent binary as if the caller had started it.
'use strict'

const { spawn } = require('node:child_process')
const { constants } = require('node:os')

/** @type {{ name: string, version: string, binaries: string[] }} */
const manifest = require('../package.json')

// Not 1 or 2, which are verdicts on the site.
const EXIT_USAGE = 64
const SIGNAL_BASE = 128
/** @type {NodeJS.Signals[]} */
const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP']
const onWindows = process.platform === 'win32'

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`${manifest.name}: ${message}`)
  process.exit(EXIT_USAGE)
}

/** @returns {string} the path of this platform's binary */
function findBinary() {
  const platform = `${process.platform}-${process.arch}`
  const name = `${manifest.name}-${platform}`
  if (!manifest.binaries.includes(name)) {
    fail(`there is no binary for ${platform}: build one from the source with go install ./cmd/botscent`)
  }
  try {
    return require.resolve(`${name}/bin/botscent${onWindows ? '.exe' : ''}`, { paths: [__dirname, process.cwd()] })
  } catch {
    return fail(
      `the package ${name}, which holds this platform's binary, is missing: ` +
        `install ${name}-${manifest.version}.tgz beside ${manifest.name}`,
    )
  }
}

/** @param {string} binary */
function run(binary) {
  // Listening first leaves no moment in which a signal would end only the launcher.
  for (const signal of ENDING_SIGNALS) {
    process.on(signal, () => {
      // A Windows console tells the binary itself, and kill() there would cut its clean-up short.
      if (!onWindows) child.kill(signal)
    })
  }
  const child = spawn(binary, process.argv.slice(2), { stdio: 'inherit' })
  child.on('error', (error) => fail(`the binary did not start (${error.message}): install ${manifest.name} again`))
  child.on('exit', (code, signal) => process.exit(signal ? SIGNAL_BASE + constants.signals[signal] : (code ?? EXIT_USAGE)))
}

run(findBinary())
