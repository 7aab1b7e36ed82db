// Tabs that the arrow keys move through. Node-RED's own take only the mouse.
import { el, type Content } from './dom';
import { say } from './words';

export function tabsOf(pages: Record<string, Content>): HTMLElement[] {
  const names = Object.keys(pages);
  const tab = (name: string) =>
    Object.assign(el('button', '', say(`tab.${name}`)), { type: 'button', role: 'tab', id: `machining-tab-${name}` });
  const page = (name: string) =>
    Object.assign(el('div', 'page', pages[name]), {
      role: 'tabpanel',
      id: `machining-page-${name}`,
      ariaLabel: say(`tab.${name}`),
    });
  return [Object.assign(el('div', 'tabs', names.map(tab)), { role: 'tablist' }), ...names.map(page)];
}

export function showTab(root: HTMLElement, name: string): void {
  for (const tab of root.querySelectorAll<HTMLElement>('[role=tab]')) {
    const isShown = tab.id === `machining-tab-${name}`;
    Object.assign(tab, { ariaSelected: String(isShown), tabIndex: isShown ? 0 : -1 });
    $(root)
      .find(`#${tab.id.replace('-tab-', '-page-')}`)
      .prop('hidden', !isShown);
  }
  // Typed inputs measure themselves, which they cannot do while hidden.
  window.dispatchEvent(new Event('resize'));
}

export function prepareTabs(root: HTMLElement): void {
  const tabs = [...root.querySelectorAll<HTMLElement>('[role=tab]')];
  tabs.forEach((tab, i) => {
    tab.onclick = () => showTab(root, tab.id.replace('machining-tab-', ''));
    tab.onkeydown = (event) => {
      const place = { ArrowLeft: i - 1, ArrowRight: (i + 1) % tabs.length, Home: 0, End: -1 }[event.key];
      if (place === undefined) return;
      event.preventDefault();
      event.stopPropagation();
      tabs.at(place)?.click();
      tabs.at(place)?.focus();
    };
  });
  showTab(root, 'train');
}
