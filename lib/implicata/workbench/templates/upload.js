const PIECE = 2 ** 21;  // bytes

function render({ model, el }) {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true, hidden: true });
  const button = Object.assign(document.createElement("button"), { textContent: "Upload" });
  input.accept = model.get("accept");
  button.className = "jupyter-widgets jupyter-button widget-button";
  button.onclick = () => input.click();
  let answered = () => {};
  model.on("msg:custom", goesOn => answered(goesOn));
  const send = (message, ...buffers) => new Promise(resolve => {
    answered = resolve;
    model.send(message, undefined, buffers);
  });
  const upload = async files => {
    if (!await send({ sizes: files.map(file => [file.name, file.size]) })) return;
    for (const file of files) {
      for (let at = 0; at < (file.size || 1); at += PIECE) {
        button.textContent = `Uploading: ${Math.round(100 * at / (file.size || 1))}%`;
        if (!await send({ name: file.name }, await file.slice(at, at + PIECE).arrayBuffer())) return;
      }
    }
    button.textContent = "Reading…";
    await send({});
  };
  input.onchange = async () => {
    input.disabled = true;
    await upload([...input.files]).catch(error => send({ error: String(error) }));
    Object.assign(input, { value: "", disabled: false });  // or the same file could not be chosen twice
    button.textContent = "Upload";
  };
  el.append(button, input);
}

export default { render };
