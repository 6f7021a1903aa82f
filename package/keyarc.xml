<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-keyarc+json">
    <comment>Keyarc scene</comment>
    <sub-class-of type="application/json"/>
    <icon name="keyarc"/>
    <glob pattern="*.keyarc"/>
  </mime-type>
</mime-info>
