// For --require: the native engine is installed but does not load, as on Alpine.
const { dlopen } = process;

process.dlopen = (module, filename, ...rest) => {
  if (/onnxruntime|tfjs/.test(filename)) throw new Error(`Error loading shared library ${filename}`);
  return dlopen(module, filename, ...rest);
};
