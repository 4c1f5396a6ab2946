#!/usr/bin/env node

/** The status with which a panic ends the binary. */
const PANIC = 101

// Node would end with 1 on an exception, which here means a finding.
const { main } = await import('../binding.js').catch((error: Error) => {
  console.error(`error: blocktree has no binary for ${process.platform}-${process.arch}: ${error.message}`)
  process.exit(2)
})
try {
  process.exitCode = main(process.argv.slice(2))
} catch {
  process.exitCode = PANIC
}
