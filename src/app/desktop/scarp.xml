<?xml version="1.0" encoding="UTF-8"?>
<!-- The file types that the desktop does not know by itself. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-scarp-pack">
    <comment>Scarp terrain pack</comment>
    <icon name="scarp"/>
    <glob pattern="*.scarp"/>
  </mime-type>
  <mime-type type="application/x-srtm-heights">
    <comment>SRTM elevation tile</comment>
    <icon name="scarp"/>
    <glob pattern="*.hgt"/>
    <glob pattern="*.hgt.zip"/>
  </mime-type>
  <mime-type type="application/x-raw-heightmap">
    <comment>Raw heightmap</comment>
    <icon name="scarp"/>
    <glob pattern="*.r16"/>
    <glob pattern="*.r32"/>
  </mime-type>
</mime-info>
