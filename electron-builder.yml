appId: app.foyer.desktop
directories:
  output: release
files:
  - dist/{electron,renderer,samples}/**
  # The engine's CUDA builds are over 500 MB, and Vulkan serves the same cards.
  - "!node_modules/@node-llama-cpp/*-cuda*/**"
  # Nor does it need other processors' builds, or llama.cpp's sources.
  - "!node_modules/@node-llama-cpp/!(*-${arch}|*-${arch}-*)/**"
  - "!node_modules/node-llama-cpp/{templates,llama/gitRelease.bundle,llama/localBuilds,llama/llama.cpp}{,/**}"
  # Foyer has no sandbox on Windows.
  - "!node_modules/@anthropic-ai/sandbox-runtime/vendor/srt-win{,/**}"
# The sample servers run as processes of their own, and package.json marks them as ES modules.
asarUnpack:
  - dist/samples/**
  - package.json
  # The system's loader cannot read libraries from an archive.
  - node_modules/@node-llama-cpp/**
  # The sandbox runs these helpers.
  - node_modules/@anthropic-ai/sandbox-runtime/vendor/**
# Native modules come prebuilt, and everything else is bundled.
npmRebuild: false
publish: null
electronFuses:
  # The sample servers run on Electron's Node, so users need no other.
  runAsNode: true
  # Playwright drives the packaged app through the inspector.
  enableNodeCliInspectArguments: true
  onlyLoadAppFromAsar: true
  # Flipping a fuse breaks the ad-hoc signature, without which Apple silicon will not start the app.
  resetAdHocDarwinSignature: true
linux:
  target: AppImage
  category: Utility
  executableName: foyer
mac:
  target: dmg
  category: public.app-category.productivity
win:
  target: nsis
