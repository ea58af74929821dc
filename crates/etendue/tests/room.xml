<!-- Three balls and a block in a corner, under a lamp and a faint sky. -->
<scene version="3.0.0">
  <integrator type="path"><integer name="max_depth" value="8"/></integrator>
  <sensor type="perspective">
    <float name="fov" value="45"/>
    <transform name="to_world"><lookat origin="1, 2, 5" target="0, 0.5, 0" up="0, 1, 0"/></transform>
    <sampler type="independent"><integer name="sample_count" value="8"/></sampler>
    <film type="hdrfilm">
      <integer name="width" value="48"/><integer name="height" value="36"/>
      <rfilter type="gaussian"><float name="stddev" value="0.6"/></rfilter>
    </film>
  </sensor>
  <emitter type="constant"><rgb name="radiance" value="0.1, 0.12, 0.16"/></emitter>
  <shape type="rectangle">
    <transform name="to_world"><scale value="0.6"/><rotate x="1" angle="90"/><translate y="3" z="1"/></transform>
    <emitter type="area"><rgb name="radiance" value="20, 18, 15"/></emitter>
  </shape>
  <shape type="rectangle">
    <transform name="to_world"><scale value="4"/><rotate x="1" angle="-90"/></transform>
    <bsdf type="diffuse"><rgb name="reflectance" value="0.6"/></bsdf>
  </shape>
  <shape type="rectangle">
    <transform name="to_world"><scale value="4"/><translate z="-1.5"/></transform>
    <bsdf type="diffuse"><rgb name="reflectance" value="0.2, 0.4, 0.7"/></bsdf>
  </shape>
  <shape type="cube">
    <transform name="to_world"><scale x="0.4" y="0.7" z="0.4"/><rotate y="1" angle="30"/><translate y="0.7" z="-0.8"/></transform>
    <bsdf type="diffuse"><rgb name="reflectance" value="0.7, 0.15, 0.1"/></bsdf>
  </shape>
  <shape type="sphere">
    <point name="center" x="-1.2" y="0.5" z="0"/><float name="radius" value="0.5"/>
    <bsdf type="roughconductor"><string name="material" value="Au"/><float name="alpha" value="0.2"/></bsdf>
  </shape>
  <shape type="sphere">
    <point name="center" x="0.1" y="0.4" z="0.9"/><float name="radius" value="0.4"/>
    <bsdf type="dielectric"/>
  </shape>
  <shape type="sphere">
    <point name="center" x="1.2" y="0.5" z="0"/><float name="radius" value="0.5"/>
    <bsdf type="plastic"><rgb name="diffuse_reflectance" value="0.1, 0.5, 0.2"/></bsdf>
  </shape>
</scene>
