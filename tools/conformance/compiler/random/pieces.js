// Short runs of the pieces that one corner of the compiler tells apart, in any order. They reach
// odd states far sooner than damage to a whole template does.

/** Each corner is the frames that a run is put into at `%`, and its pieces. Both are split at `¦`. */
const CORNERS = [
  // Raw text, and start tags that never end.
  ['%', '<script ¦<style ¦<textarea ¦<title ¦</b>¦</script>¦</style>¦</textarea>¦</title>¦<p>¦</p>¦<template>¦<svg>¦<br>¦<b/>¦<!--c-->¦{¦{{a}}¦x¦ ¦&amp;¦<!a>¦<¦<![CDATA[a]]>¦>'],
  // Character references.
  ['<a b="%"/>¦<a b=%>¦<p>%</p>¦{{"%"}}¦<textarea>%</textarea>¦<a class="%"/>', '&¦&lt¦&gt¦&not¦&amp¦&times¦&divide¦&#¦&#x¦&#32¦i¦in¦mes¦l¦q¦o¦rl¦bar¦0¦128¦D800¦110000¦;¦=¦ ¦é'],
  // The names of attributes and directives.
  ['<a %>¦<A %="b">c</A>¦<input %="b">¦<slot %="b"/>¦<A><template %>c</template></A>', 'v-¦:¦@¦#¦.¦[¦]¦on¦bind¦slot¦model¦pre¦is¦key¦ref¦a¦B¦-¦_¦prop¦camel¦stop¦vue:¦update:¦é¦$¦1¦ ¦=¦/¦"'],
  // The value of `v-for`.
  ['<a v-for="%">{{ a + b }}</a>¦<a v-for="% in c">{{ a + b }}</a>', ' in ¦ of ¦(¦)¦,¦, ¦a¦b¦{¦}¦[¦]¦=¦:¦1¦...¦ ¦\n¦in¦&lt;¦é¦\u00a0'],
  // Whitespace.
  ['%¦<p>%</p>¦<pre>%</pre>¦<A>%</A>¦<textarea>%</textarea>¦<Transition>%</Transition>', ' ¦  ¦\n¦\r\n¦\r¦\t¦\f¦\u00a0¦&#32;¦&#10;¦x¦{{a}}¦<b/>¦<!--c-->¦</i>¦<i v-if="a"/>¦<i v-else/>¦<template #a/>¦<pre>¦</pre>'],
  // Namespaces.
  ['%', '<svg>¦</svg>¦<math>¦</math>¦<foreignObject>¦<desc>¦<title>¦</title>¦<mi>¦<mglyph>¦<annotation-xml encoding="text/html">¦<annotation-xml>¦<p>¦</p>¦<a :b="c"/>¦<br>¦<style>¦<pre>¦\n¦<![CDATA[a]]>¦{{a}}'],
  // Static styles and classes, alone and in a run that becomes HTML.
  [`<a style="%"/>¦<a class="%" style="%" :style="b"/>¦<p>${'<a class="%" style="%"/>'.repeat(5)}</p>`, "a¦B¦--c¦:¦;¦ ¦\n¦(¦)¦/*¦*/¦'¦\\¦1¦é¦&quot;¦__proto__¦!important"],
]

/** @param {import('./random.js').Random} random */
export function pieces(random) {
  const [frames, parts] = random.pick(CORNERS).map(list => list.split('¦'))
  return random.pick(frames).replaceAll('%', () => random.some(1, 7, () => random.pick(parts)).join(''))
}
