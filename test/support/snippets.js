const { readFileSync } = require('node:fs');
const { join } = require('node:path');

/** The code blocks of one language in a page of the manual. */
function snippets(page, language) {
  const text = readFileSync(join(__dirname, '../../docs', page), 'utf8');
  return Array.from(text.matchAll(new RegExp(`^\`\`\`${language}\\r?\\n(.*?)^\`\`\``, 'gms')), ([, code]) => code);
}

module.exports = { snippets };
