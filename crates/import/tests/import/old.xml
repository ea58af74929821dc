<?xml version="1.0" encoding="utf-8"?>
<scene version="0.5.0">
    <integrator type="sppm"><integer name="photonCount" value="5000"/><integer name="maxPasses" value="9"/></integrator>
    <sensor type="perspective">
        <transform name="toWorld"><lookAt origin="0, 1, 4" target="0, 1, 0" up="0, 1, 0"/></transform>
        <film type="ldrfilm"><float name="exposure" value="-1.5"/><float name="gamma" value="2.2"/></film>
    </sensor>
    <emitter type="sunsky"><float name="hour" value="9.5"/><integer name="month" value="3"/><float name="sunScale" value="2"/></emitter>
    <bsdf type="mixturebsdf" id="worn">
        <string name="weights" value="0.2, 0.3; 0.4"/>
        <bsdf type="roughdiffuse"><srgb name="reflectance" value="#80ff00"/><float name="alpha" value="0.5"/></bsdf>
        <bsdf type="roughcoating"><spectrum name="sigmaA" value="0.1, 0.2, 0.5"/><bsdf type="roughconductor"/></bsdf>
        <bsdf type="bump">
            <texture type="scale">
                <float name="scale" value="0.01"/>
                <texture type="bitmap"><string name="filename" value="a.pfm"/><float name="gamma" value="1"/></texture>
            </texture>
            <bsdf type="coating"><float name="intIOR" value="1.7"/><bsdf type="difftrans"/></bsdf>
        </bsdf>
    </bsdf>
    <shape type="obj"><string name="filename" value="a.obj"/><ref id="worn"/></shape>
    <shape type="disk">
        <bsdf type="principled"><float name="anisotropic" value="0.4"/><float name="specular" value="0.6"/></bsdf>
        <emitter type="area"><blackbody name="radiance" temperature="3000K" scale="0.01"/></emitter>
    </shape>
    <shape type="cube"><medium type="homogeneous" name="interior"><rgb name="sigmaS" value="1 2 3"/></medium></shape>
</scene>
