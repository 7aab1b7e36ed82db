// Sends a file to the device that runs Node-RED.
import type { Form } from '../form';
import { request } from '../server';

export function upload(
  form: Form,
  file: File,
  where: { area: 'data' | 'passing'; name: string; replaces?: boolean },
  onProgress: (bytes: number) => void = () => {},
): Promise<void> {
  const { id, settings, model } = form.settings();
  return request(form, `upload?${$.param({ id, settings, model, ...where })}`, {
    method: 'PUT',
    contentType: 'application/octet-stream',
    processData: false,
    data: file,
    xhr() {
      const call = new XMLHttpRequest();
      call.upload.onprogress = ({ loaded }) => onProgress(loaded);
      return call;
    },
  });
}
