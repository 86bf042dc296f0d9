import { defineConfig } from "vite";

// The bridge serves a flat folder, whose name may be a secret, and tells browsers to cache none of it.
export default defineConfig({
  base: "./",
  build: {
    emptyOutDir: true,
    chunkSizeWarningLimit: 1024,
    modulePreload: false,
    rollupOptions: { output: { entryFileNames: "viewer.js", assetFileNames: "viewer[extname]" } },
  },
});
