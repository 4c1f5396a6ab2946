// The peer of `check` on a project: eslint-plugin-vue's essential rules, with the TypeScript parser.
import parser from '@typescript-eslint/parser'
import vue from 'eslint-plugin-vue'

export default [...vue.configs['flat/essential'], { files: ['**/*.vue'], languageOptions: { parserOptions: { parser } } }]
