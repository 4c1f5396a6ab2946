// A project in which the packed tarball is installed, as a user would have it.
import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'

const own = join(import.meta.dirname, '..')
export const repository = join(own, '..')
export const root = realpathSync(mkdtempSync(join(tmpdir(), 'blocktree-')))
process.on('exit', () => rmSync(root, { recursive: true, force: true }))

/** Writes files into a folder of the project, and gives that folder. */
export function write(folder, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, folder, name)), { recursive: true })
    writeFileSync(join(root, folder, name), text)
  }
  return join(root, folder)
}

write('', {
  'package.json': '{ "type": "module" }',
  'entry.js': "export * from 'vue-blocktree'; export { default as plugin } from 'vue-blocktree/vite'",
})
const npm = (cwd, ...args) => execFileSync('npm', [...args, '--silent'], { cwd, encoding: 'utf8' }).trim()
npm(root, 'install', '--offline', '--ignore-scripts', `./${npm(own, 'pack', '--pack-destination', root)}`)
symlinkSync(join(own, 'node_modules/vue'), join(root, 'node_modules/vue'))

export const command = join(root, 'node_modules/.bin/blocktree')
export const blocktree = await import(pathToFileURL(join(root, 'entry.js')))
