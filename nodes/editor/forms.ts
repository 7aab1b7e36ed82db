// What each node's HTML file builds its form with. Every node loads this script, and the first to do so defines it.
import { define, RESOURCES } from './define';
import { defineTask } from './define-task';
import { kit } from './fields';
import { showRegisterMap } from './register-map';
import { say } from './words';

if (!window.machiningForms) {
  window.machiningForms = { ...kit, define, defineTask, say, showRegisterMap };
  document.head.append(
    Object.assign(document.createElement('link'), { rel: 'stylesheet', href: `${RESOURCES}/forms.css` }),
  );
}
