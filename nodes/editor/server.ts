// Node-RED adds its access token only to jQuery's calls to relative addresses.
import type { Failure } from '../../lib/workbench/answers';
import { fill } from './dom';
import type { Form } from './form';
import { explained } from './words';

export const failure = (code: string, message: string): Error & Failure => Object.assign(new Error(message), { code });

export async function request<Answer>(form: Form, path: string, options: JQuery.AjaxSettings): Promise<Answer> {
  const call = $.ajax(`machining/${form.node.type}/${path}`, options);
  const answer = (await Promise.resolve(call).catch(() => {
    throw failure(
      [401, 403].includes(call.status) ? 'refused' : 'unreachable',
      `HTTP ${call.status}: ${call.statusText}`,
    );
  })) as { failure?: Failure } | null;
  if (answer?.failure) throw failure(answer.failure.code, answer.failure.message);
  return answer as Answer;
}

export const ask = <Answer>(form: Form, route: string, more: object = {}, options: JQuery.AjaxSettings = {}) =>
  request<Answer>(form, route, {
    method: 'POST',
    contentType: 'application/json',
    data: JSON.stringify({ node: form.settings(), ...more }),
    ...options,
  });

/** Shows in `place` why the work failed, if it does. */
export async function attempt(place: Element, work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    fill(place, explained(error as Failure));
  }
}

/** Gives a test of whether a call is still the newest, since answers can overtake each other. */
export function newest(): () => () => boolean {
  let calls = 0;
  return () => {
    const call = ++calls;
    return () => call === calls;
  };
}
