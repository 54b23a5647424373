import { constants } from "node:os";
import { dirname, join } from "node:path";

/** Keeps a library loaded after Node has found that it is no addon and closed it. */
const RTLD_NODELETE = 0x1000;

/**
 * On Linux, Electron replaces `posix_memalign` with Chromium's, which ends the process when asked for more than 1 GiB.
 * A model's weights and its attention cache are each larger than that. So the one library that allocates them,
 * libggml-base, is loaded ahead of the addon in a way that binds it to the C library's own allocator.
 */
export function useSystemAllocator(): void {
  if (process.platform !== "linux") return;
  const { RTLD_NOW, RTLD_DEEPBIND } = constants.dlopen;
  const dlopen = process.dlopen.bind(process);
  const preload = (library: string, flags: number): void => {
    try {
      dlopen({ exports: {} }, library, RTLD_NOW | RTLD_NODELETE | flags);
    } catch {
      // Always thrown, as neither is an addon. A library that really cannot load fails the addon too, with its reason.
    }
  };
  process.dlopen = (...args) => {
    const [, addon] = args;
    if (addon.endsWith("llama-addon.node")) {
      // First, and bound as usual: C++ objects pass between the libraries, so all must share one `new` and `delete`.
      preload("libstdc++.so.6", 0);
      preload(join(dirname(addon), "libggml-base.so"), RTLD_DEEPBIND);
    }
    dlopen(...args);
  };
}
