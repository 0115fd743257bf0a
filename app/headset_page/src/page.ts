// The entry point: pairing, and the buttons outside the headset.
import { Connection } from "./connection.ts";
import { View } from "./view.ts";

function getElement<Type extends HTMLElement>(id: string): Type {
  return document.getElementById(id) as Type;
}

function showSession(isPaired: boolean): void {
  getElement("pairing").hidden = isPaired;
  getElement("session").hidden = !isPaired;
}

let view: View | undefined;
const connection: Connection = new Connection({
  handleWelcome(welcome) {
    showSession(true);
    view ??= new View(getElement("view"), connection, welcome);
  },
  handleRefusal(reason) {
    view?.leaveHeadset();
    showSession(false);
    getElement("refusal").textContent = reason;
  },
  handlePicture(picture) {
    view?.dashboard.showPicture(picture);
  },
});

getElement("pairing").addEventListener("submit", (event) => {
  event.preventDefault();
  connection.connect(getElement<HTMLInputElement>("code").value);
});
getElement("enter").addEventListener("click", async () => {
  const reach = getElement<HTMLInputElement>("reach");
  if (!reach.reportValidity()) return;
  try {
    getElement("problem").textContent = "";
    await view?.enterHeadset(reach.value ? reach.valueAsNumber / 100 : null);
  } catch (error) {
    getElement("problem").textContent = `Cannot enter VR: ${(error as Error).message}`;
  }
});
for (const name of ["hold", "stop"] as const) {
  getElement(name).addEventListener("pointerdown", () => connection.sendMessage({ type: "action", name }));
}
document.addEventListener("visibilitychange", () => {
  if (document.hidden) connection.sendMessage({ type: "action", name: "hidden" });
});

// The QR code puts the pairing code in the fragment, which is removed so that the history does not keep it.
const code = location.hash.slice(1);
history.replaceState(null, "", location.pathname);
connection.connect(code);
