<?xml version="1.0" encoding="utf-8"?>
<scene version="3.0.0">
    <default name="spp" value="8"/>
    <integrator type="path"><integer name="max_depth" value="5"/></integrator>
    <sensor type="thinlens">
        <float name="fov" value="39.3"/>
        <float name="aperture_radius" value="0.1"/>
        <transform name="to_world"><lookat origin="0, 1, 4" target="0, 1, 0" up="0, 1, 0"/></transform>
        <sampler type="independent"><integer name="sample_count" value="$spp"/></sampler>
        <film type="hdrfilm"><integer name="width" value="32"/><rfilter type="tent"/></film>
    </sensor>
    <!-- Materials -->
    <texture type="bitmap" id="picture"><string name="filename" value="a.pfm"/></texture>
    <bsdf type="twosided" id="paint">
        <bsdf type="roughplastic"><ref name="diffuse_reflectance" id="picture"/></bsdf>
    </bsdf>
    <bsdf type="blendbsdf" id="worn">
        <texture type="checkerboard" name="weight"><rgb name="color0" value="0.1, 0.2, 0.3"/></texture>
        <ref id="paint"/>
        <bsdf type="conductor"><spectrum name="eta" value="400:1.5, 700:0.2"/></bsdf>
    </bsdf>
    <shape type="obj">
        <string name="filename" value="a.obj"/>
        <transform name="to_world"><scale x="-1"/><rotate y="1" angle="30"/></transform>
        <ref id="worn"/>
    </shape>
    <shape type="shapegroup" id="posts">
        <shape type="cylinder"><point name="p1" x="0" y="1" z="0"/></shape>
        <shape type="sphere"><float name="radius" value="0.5"/><bsdf type="dielectric"/></shape>
    </shape>
    <shape type="instance">
        <ref id="posts"/>
        <transform name="to_world"><matrix value="1 0 0 2 0 1 0 0 0 0 1 0 0 0 0 1"/></transform>
    </shape>
    <emitter type="spot"><spectrum name="intensity" value="5"/></emitter>
    <emitter type="envmap"><string name="filename" value="a.pfm"/></emitter>
</scene>
