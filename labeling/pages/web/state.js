// How things stand in the editor: its buttons, its words and its address.

function showButtons(editor) {
  const { label, tools, lock, isSettled } = editor;
  const canDraw = label && !lock;
  const canLeave = isSettled && label && !label.isDeleted;
  const enabled = {
    undo: canDraw && (tools.corners.length || label.toUndo),
    redo: canDraw && label.toRedo,
    fill: canDraw,
    clear: canDraw,
    unlock: lock,
    skip: isSettled,
    submit: canLeave,
    delete: canLeave,
  };
  for (const [name, is] of Object.entries(enabled)) editor.button(name).disabled = !is;
  const chosen = { value: String(tools.value), tool: tools.tool, panel: editor.panel };
  for (const [name, value] of Object.entries(chosen)) {
    for (const button of editor.root.querySelectorAll(`[data-do=${name}]`)) {
      button.setAttribute("aria-pressed", button.dataset.value === value);
    }
  }
  editor.button("doubt").setAttribute("aria-pressed", editor.showsDoubt);
  for (const panel of editor.root.querySelectorAll(".panel")) {
    panel.hidden = panel.dataset.name !== editor.panel;
  }
  for (const [value, rgb] of Object.entries(label?.stored.colours ?? {})) {
    editor.root.style.setProperty(`--class-${value}`, `rgb(${rgb})`);
  }
  editor.root.style.setProperty("--brush", `${tools.brushPx}px`);
  editor.stage.element.dataset.tool = lock ? "move" : tools.tool;
}

function savedWords({ label, outbox }) {
  const unsent = outbox.changes.length;
  if (outbox.trouble && unsent) return `${count(unsent, "change")} kept in this browser`;
  if (unsent) return "Saving…";
  if (!label) return "";
  return label.inForce.length ? `Saved, ${count(label.inForce.length, "edit")}` : "No edits yet";
}

function showWords(editor) {
  const { label, outbox, news, tools, lock } = editor;
  const photo = label?.stored;
  const back = photo?.status === "sent back" && photo.sent_back;
  const isToCome = (id) => id !== photo?.id && !editor.skipped.includes(id);
  const sentBack = (news.sent_back ?? []).filter(isToCome).length;
  const notices = [
    outbox.trouble && `${outbox.trouble}. Draw on: it is sent when the console can take it.`,
    lock,
    back && `Sent back by ${back.who}: ${back.comment}`,
    news.others?.length && `${news.others.join(" and ")} has this photo open too. All strokes are kept.`,
    sentBack && `${count(sentBack, "photo")} sent back by a reviewer will come next.`,
  ];
  editor.write(".notice span", notices.filter(Boolean).join("\n"));
  editor.find(".notice").hidden = !notices.some(Boolean);
  editor.write("[data-do=unlock]", lock && (label.isDeleted ? "Restore it" : "Change it"));
  editor.write(".empty", !label && editor.empty);
  editor.write(".name", photo?.name);
  const facts = photo && [photo.status, photo.flagged && "flagged as wrong", `${editor.waiting} waiting`];
  editor.write(".facts", facts?.filter(Boolean).join(" · "));
  const selector = tools.tool === "select" && news.selector;
  editor.write(".hint", label && [HINTS[tools.tool], selector].filter(Boolean).join(" "));
  editor.write(".saved", savedWords(editor));
}

// The photo's number is in the address, so that a reload comes back to it.
function showAddress({ label, broken }) {
  const address = new URL(location);
  const id = label?.stored.id ?? broken?.id;
  if (id === undefined) address.searchParams.delete("photo");
  else address.searchParams.set("photo", id);
  if (address.href !== location.href) history.replaceState(history.state, "", address);
}
