import { defineConfig } from "vite";

// The bridge serves a flat folder, and tells browsers to cache none of it.
export default defineConfig({
  build: {
    emptyOutDir: true,
    chunkSizeWarningLimit: 1024,
    modulePreload: false,
    rollupOptions: { output: { entryFileNames: "viewer.js", assetFileNames: "viewer[extname]" } },
  },
});
