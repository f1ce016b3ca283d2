<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-sluice-project+json">
    <comment>Sluice project</comment>
    <sub-class-of type="application/json"/>
    <icon name="app.sluice.designer"/>
    <glob pattern="*.sluice.json"/>
  </mime-type>
</mime-info>
