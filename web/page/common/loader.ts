// The only script that a page holds unpacked. It starts the page's own.

import { fromUtf8 } from "./bytes";
import { embedded } from "./packing";

void embedded("script").then((bytes) => {
  document.body.append(Object.assign(document.createElement("script"), { text: fromUtf8(bytes) }));
});
