appId: app.foyer.desktop
directories:
  output: release
files:
  - dist/{electron,renderer,samples}/**
# The sample servers run as processes of their own, and package.json marks them as ES modules.
asarUnpack:
  - dist/samples/**
  - package.json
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
