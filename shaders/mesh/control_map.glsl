// The fragment side of the control map: see control_texel in renderer/base/cover_source.h.

#ifdef COVER
uniform sampler2D u_control, u_next_control;
centroid in vec4 v_control_places; // in the batch's level (xy) and in the next (zw)
#endif

// The map holds a signed distance, so a hole's edge stays where it is on every level (Green,
// "Improved Alpha-Tested Magnification for Vector Textures and Special Effects", 2007).
void cut_holes() {
#if defined(COVER) && defined(HOLES)
    if (textureLod(u_control, v_control_places.xy, 0.0).a > 0.5) {
        discard;
    }
#endif
}
