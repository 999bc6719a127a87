// Reading the tables of a canvas and the shared ones. Each function gives texel `k` of a record.
#include "layouts"
uniform usampler2D u_tables, u_stream, u_assets;
uniform ivec4 u_rows;     // where motion, boxes, spaces and clips start in u_tables
uniform ivec4 u_records;  // and views, glyph quads, pieces and box styles
uniform ivec4 u_shared;   // where text materials, glyphs, frames and vectors start in u_assets
uniform float u_glyph_texel;  // 1 / the side of a glyph page

#define F(bits) uintBitsToFloat(bits)

ivec2 texel(int i) { return ivec2(i & 2047, i >> 11); }
uvec4 table_at(int base, uint row, int texels, int k) { return texelFetch(u_tables, texel(base + int(row) * texels + k), 0); }
uvec4 asset_at(int base, uint row, int texels, int k) { return texelFetch(u_assets, texel(base + int(row) * texels + k), 0); }

uvec4 motion_at(uint row, int k) { return table_at(u_rows.x, row, MOTION_TEXELS, k); }
uvec4 box_at(uint row, int k) { return table_at(u_rows.y, row, BOX_TEXELS, k); }
uvec4 space_at(uint row, int k) { return table_at(u_rows.z, row, SPACE_TEXELS, k); }
uvec4 clip_at(uint row, int k) { return table_at(u_rows.w, row, CLIP_TEXELS, k); }
uvec4 view_at(uint row, int k) { return table_at(u_records.x, row, VIEW_TEXELS, k); }
uvec4 piece_at(uint row, int k) { return table_at(u_records.z, row, PIECE_TEXELS, k); }
uvec4 style_at(uint row, int k) { return table_at(u_records.w, row, STYLE_TEXELS, k); }
uvec4 material_at(uint row, int k) { return asset_at(u_shared.x, row, MATERIAL_TEXELS, k); }
uvec4 glyph_at(uint row, int k) { return asset_at(u_shared.y, row, GLYPH_TEXELS, k); }
uvec4 frame_at(uint row, int k) { return asset_at(u_shared.z, row, FRAME_TEXELS, k); }
uvec4 vector_at(uint address) { return asset_at(u_shared.w, address, 1, 0); }
uvec4 glyph_quad_at(uint row) { return table_at(u_records.y, row, GLYPH_QUAD_TEXELS, 0); }

const uint PASS_SHADOW = 0u, PASS_GLOW = 1u, PASS_OUTLINE = 2u, PASS_FILL = 3u;
const uint MODE_MTSDF = 1u, MODE_COVERAGE = 2u, MODE_COLOR = 3u, MODE_RASTER = 4u, MODE_CURVES = 5u;
const uint FIT_CONTAIN = 1u, FIT_COVER = 2u, FIT_TILE = 3u, FIT_SLICE = 4u;
const uint FRAME_ROTATED = 1u, FRAME_NEAREST = 2u, FRAME_PYRAMID = 4u;

bool has(uint flags, uint bit) { return (flags & bit) != 0u; }
mat2 axes(uvec4 bits) { return mat2(F(bits.xy), F(bits.zw)); }

vec4 premultiplied(uint word) {
    vec4 color = vec4(uvec4(word, word >> 8, word >> 16, word >> 24) & 255u) / 255.0;
    return vec4(color.rgb * color.a, color.a);
}
