"""The enumerations of the C headers. Made by ./dev bindings: do not edit."""

from enum import IntEnum, IntFlag


class ErrorCode(IntEnum):
    """ingot_error_code."""

    OK = 0
    ARGUMENT = 1
    """The call or its options make no sense."""
    FILE = 2
    """A file could not be opened, read or written."""
    FORMAT = 3
    """The bytes are no format that ingot reads."""
    TRUNCATED = 4
    """The file ends early."""
    SYNTAX = 5
    """Malformed JSON."""
    INVALID = 6
    """The file breaks its specification, and its meaning is not clear."""
    STRICT = 7
    """It would load, but `strict` refuses every breach of the specification."""
    VERSION = 8
    """An older or newer version of the format than ingot reads."""
    UNSUPPORTED = 9
    """It needs an extension or a library that this build lacks."""
    PATH = 10
    """A URI leads outside the root, or to something that is no regular file."""
    LIMIT = 11
    """One of ingot_limits was exceeded."""
    MEMORY = 12
    """The allocator failed."""
    CANCELLED = 13
    """The progress callback asked to stop."""
    ALTERED = 14
    """A checksum does not match."""
    WORKER = 15
    """A worker process of the compiler died."""


class ImageFormat(IntEnum):
    """ingot_image_format. Told from the bytes, whatever the file calls them."""

    UNKNOWN = 0
    PNG = 1
    JPEG = 2
    WEBP = 3
    KTX2 = 4
    AVIF = 5


class ImageStatus(IntEnum):
    """ingot_image_status. A bad image never fails a load: it gets one of these, and an entry in the report."""

    OK = 0
    MISSING = 1
    """Absent, unreadable, outside the root, or of no known format."""
    BROKEN = 2
    """Its header or its framing is damaged."""
    TOO_LARGE = 3
    """Over limits.image_pixels."""
    SKIPPED = 4
    """Not read, because of `skip_images`."""


class Filter(IntEnum):
    """ingot_filter. The numbers are those of glTF and OpenGL."""

    UNSPECIFIED = 0
    """The engine chooses."""
    NEAREST = 9728
    LINEAR = 9729
    NEAREST_MIPMAP_NEAREST = 9984
    LINEAR_MIPMAP_NEAREST = 9985
    NEAREST_MIPMAP_LINEAR = 9986
    LINEAR_MIPMAP_LINEAR = 9987


class Wrap(IntEnum):
    """ingot_wrap."""

    REPEAT = 10497
    CLAMP_TO_EDGE = 33071
    MIRRORED_REPEAT = 33648


class TextureRole(IntEnum):
    """ingot_texture_role."""

    BASE_COLOR = 0
    METALLIC_ROUGHNESS = 1
    """Roughness in G, metallic in B."""
    NORMAL = 2
    OCCLUSION = 3
    EMISSIVE = 4
    ANISOTROPY = 5
    CLEARCOAT = 6
    CLEARCOAT_ROUGHNESS = 7
    CLEARCOAT_NORMAL = 8
    DIFFUSE_TRANSMISSION = 9
    DIFFUSE_TRANSMISSION_COLOR = 10
    IRIDESCENCE = 11
    IRIDESCENCE_THICKNESS = 12
    SHEEN_COLOR = 13
    SHEEN_ROUGHNESS = 14
    SPECULAR = 15
    SPECULAR_COLOR = 16
    TRANSMISSION = 17
    THICKNESS = 18
    GLOSS_DIFFUSE = 19
    """These two: KHR_materials_pbrSpecularGlossiness, as authored."""
    GLOSS_SPECULAR = 20


class ColorSpace(IntEnum):
    """ingot_color_space."""

    LINEAR = 0
    SRGB = 1
    """R, G and B; alpha is always linear."""


class AlphaMode(IntEnum):
    """ingot_alpha_mode."""

    OPAQUE = 0
    MASK = 1
    BLEND = 2


class MaterialFeature(IntFlag):
    """ingot_material_feature. Bits of ingot_material.features: the KHR_materials_ extensions that the material was
    written with."""

    ANISOTROPY = 1
    CLEARCOAT = 2
    DIFFUSE_TRANSMISSION = 4
    DISPERSION = 8
    EMISSIVE_STRENGTH = 16
    IOR = 32
    IRIDESCENCE = 64
    SHEEN = 128
    SPECULAR = 256
    SPECULAR_GLOSSINESS = 512
    TRANSMISSION = 1024
    UNLIT = 2048
    VOLUME = 4096


class ComponentType(IntEnum):
    """ingot_component_type. The numbers are those of glTF and OpenGL."""

    INT8 = 5120
    UINT8 = 5121
    INT16 = 5122
    UINT16 = 5123
    UINT32 = 5125
    FLOAT = 5126


class Semantic(IntEnum):
    """ingot_semantic."""

    POSITION = 0
    """3 floats."""
    NORMAL = 1
    """3 floats, of length 1."""
    TANGENT = 2
    """4 floats: a unit vector, then +1 or -1. bitangent = cross(normal, tangent) * w"""
    TEXCOORD = 3
    """2 floats."""
    COLOR = 4
    """4 floats, linear."""
    JOINTS = 5
    """4 of uint16_t."""
    WEIGHTS = 6
    """4 floats. A vertex's weights sum to 1 over all sets."""
    CUSTOM = 7
    """Floats; uint32_t where the file has those, so that identifiers stay exact."""


class Topology(IntEnum):
    """ingot_topology. The value is the number of indices in one element."""

    POINTS = 1
    LINES = 2
    TRIANGLES = 3
    """Counter-clockwise from the front."""


class Mode(IntEnum):
    """ingot_mode."""

    POINTS = 0
    LINES = 1
    LINE_LOOP = 2
    LINE_STRIP = 3
    TRIANGLES = 4
    TRIANGLE_STRIP = 5
    TRIANGLE_FAN = 6


class Generated(IntFlag):
    """ingot_generated. Bits of ingot_primitive.generated: what ingot made because the file had none."""

    INDICES = 1
    FLAT_NORMALS = 2
    """With morph targets, no two triangles then share a vertex."""
    SMOOTH_NORMALS = 4
    TANGENTS = 8


class Severity(IntEnum):
    """ingot_severity."""

    INFO = 0
    WARNING = 1
    """A value was repaired or guessed, or something the author meant was changed or lost."""


class ReportKind(IntEnum):
    """ingot_report_kind."""

    INFORMATION = 0
    GENERATED = 1
    INVALID_SOURCE = 2
    """A breach of the specification. `strict` refuses exactly these."""
    APPROXIMATED = 3
    DROPPED = 4
    UNSUPPORTED = 5


class Interpolation(IntEnum):
    """ingot_interpolation."""

    LINEAR = 0
    STEP = 1
    CUBIC_SPLINE = 2
    """Each key holds an in-tangent, a value and an out-tangent."""


class Property(IntEnum):
    """ingot_property. What a channel moves. Its `object` is the node, material, camera or light that the name begins
    with."""

    NODE_TRANSLATION = 0
    NODE_ROTATION = 1
    NODE_SCALE = 2
    NODE_WEIGHTS = 3
    NODE_WEIGHT = 4
    """The rest come from KHR_animation_pointer. `element` is the morph target."""
    NODE_VISIBLE = 5
    """0 or 1, in steps."""
    MATERIAL_PARAMETER = 6
    """`element` is an index for ingot_material_parameter_at."""
    MATERIAL_UV_OFFSET = 7
    """For these three, `element` is the ingot_texture_role of a slot that"""
    MATERIAL_UV_ROTATION = 8
    """the material has."""
    MATERIAL_UV_SCALE = 9
    CAMERA_YFOV = 10
    CAMERA_ASPECT_RATIO = 11
    CAMERA_XMAG = 12
    CAMERA_YMAG = 13
    CAMERA_ZNEAR = 14
    CAMERA_ZFAR = 15
    LIGHT_COLOR = 16
    LIGHT_INTENSITY = 17
    LIGHT_RANGE = 18
    LIGHT_INNER_CONE_ANGLE = 19
    LIGHT_OUTER_CONE_ANGLE = 20


class Projection(IntEnum):
    """ingot_projection."""

    PERSPECTIVE = 0
    ORTHOGRAPHIC = 1


class LightType(IntEnum):
    """ingot_light_type."""

    DIRECTIONAL = 0
    POINT = 1
    SPOT = 2


class ShapeType(IntEnum):
    """ingot_shape_type."""

    NONE = 0
    """The node only has the `navmesh` mark."""
    BOX = 1
    SPHERE = 2
    CAPSULE = 3
    MESH = 4
    """The triangles of `mesh`."""
    CYLINDER = 5
    CONVEX = 6
    """The hull of the vertices that `mesh` uses. Your physics engine builds it."""


class ColliderShape(IntEnum):
    """ingot_collider_shape. A collider's type for programs that know only these five. A cylinder is the capsule around
    it, and a hull of the node's own mesh is that mesh. A shape from any other mesh is none."""

    NONE = 0
    BOX = 1
    SPHERE = 2
    CAPSULE = 3
    MESH = 4
    """The node's own mesh."""


class Axis(IntEnum):
    """ingot_axis."""

    SAME = 0
    POSITIVE_X = 1
    NEGATIVE_X = 2
    POSITIVE_Y = 3
    NEGATIVE_Y = 4
    POSITIVE_Z = 5
    NEGATIVE_Z = 6


class VertexFormat(IntEnum):
    """ingot_vertex_format. Values are rounded to the nearest that the format has."""

    FLOAT = 0
    HALF = 1
    UNORM8 = 2
    """0..1"""
    SNORM8 = 3
    """-1..1"""
    UNORM16 = 4
    SNORM16 = 5
    UINT8 = 6
    """Whole numbers, such as joints."""
    UINT16 = 7
    UINT32 = 8
    UNORM_10_10_10_2 = 9
    """These two: 32 bits, with x in the lowest 10 and w in the highest 2."""
    SNORM_10_10_10_2 = 10
    OCTAHEDRAL8 = 11
    """These two: a direction as two SNORM components, which docs/engines.md shows how to decode. A tangent has four by
    default: those two, 0, and its sign."""
    OCTAHEDRAL16 = 12


class IndexFormat(IntEnum):
    """ingot_index_format. The value is the size of one index in bytes."""

    UINT16 = 2
    UINT32 = 4


class DrawFlag(IntFlag):
    """ingot_draw_flag. Bits of ingot_draw.flags."""

    MIRRORED = 1
    """For a mirrored placement, under which its front face is the usual one."""
    UVS_BAKED = 2
    """Sample with its UVs as they are, whatever transforms its material has."""


class Playback(IntEnum):
    """ingot_playback."""

    CLAMP = 0
    """Outside its keys, a channel holds its first or last value."""
    LOOP = 1
    """The time wraps into the clip's start to end."""


class DepthRange(IntEnum):
    """ingot_depth_range. Where the near and the far plane land."""

    MINUS_ONE_TO_ONE = 0
    """OpenGL, and the formulas of glTF."""
    ZERO_TO_ONE = 1
    """Direct3D, Metal, Vulkan and WebGPU."""
    ONE_TO_ZERO = 2
    """Reversed, for precision."""


class CnjFileKind(IntEnum):
    """ingot_cnj_file_kind."""

    SIDECAR = 0
    """Vertices, indices, morph targets or a skeleton."""
    IMAGE = 1
    CLIP = 2
    MODEL = 3
    """The descriptor of one group: a skin's instances, or all those without one."""


class TangentMode(IntEnum):
    """ingot_tangent_mode."""

    WHERE_NEEDED = 0
    """For primitives that have none and whose material has a normal map."""
    NEVER = 1
    ALWAYS = 2
    """For all triangles that have UVs and no tangents."""


class Support(IntEnum):
    """ingot_support."""

    IMPLEMENTED = 0
    LIMITED = 1
    """Implemented, with a limit that the note names."""
    APPROXIMATED = 2
    PASSED_THROUGH = 3
    """As JSON, in `extensions`."""
    UNSUPPORTED = 4


class TextureEncoding(IntEnum):
    """ingot_texture_encoding. docs/cooking.md says what each does for each kind of slot."""

    KEEP = 0
    PNG = 1
    JPEG = 2
    """An image with alpha is PNG instead."""
    WEBP = 3
    BC = 4
    """KTX2 with mips: BC7, BC5 for normals, BC4 for one channel. For artifacts, like the next."""
    ASTC = 5
    """KTX2 with mips, in blocks of 4 x 4. Needs astcenc."""


class ArtifactState(IntEnum):
    """ingot_artifact_state."""

    UNREADABLE = 0
    """There is no such file, or the check itself failed."""
    FOREIGN = 1
    """It is no artifact, or one of a newer format."""
    DAMAGED = 2
    STALE = 3
    """The source, a file that it refers to, an option or ingot itself has changed."""
    CURRENT = 4


class JsonType(IntEnum):
    """ingot_json_type."""

    ABSENT = 0
    """What a look-up gives when it finds nothing. Every function accepts it."""
    NULL = 1
    BOOL = 2
    NUMBER = 3
    STRING = 4
    ARRAY = 5
    OBJECT = 6


class FlatInstanceFlag(IntFlag):
    """ingot_flat_instance_flag. Bits of ingot_flat_instance.flags."""

    MIRRORED = 1
    """Its triangles appear clockwise from the front."""
    COLLAPSED = 2
    """`world` has no inverse, as at a scale of zero. `inverse_world` is the identity."""
    HIDDEN = 4
    """Only with `include_hidden`."""


class PixelContent(IntEnum):
    """ingot_pixel_content. What the R, G and B of an image mean, which decides how its mips are averaged. Alpha is
    always averaged as it is."""

    DATA = 0
    """Plain numbers, such as roughness."""
    COLOR = 1
    """sRGB: averaged in linear light."""
    NORMALS = 2
    """Unit vectors: averaged, then renormalised."""


class Ktx2Supercompression(IntEnum):
    """ingot_ktx2_supercompression. The numbers are those of the KTX 2.0 specification."""

    UNCOMPRESSED = 0
    BASIS_LZ = 1
    ZSTANDARD = 2
    ZLIB = 3


class Ktx2Encoding(IntEnum):
    """ingot_ktx2_encoding."""

    VK_FORMAT = 0
    """Not Basis Universal: see vk_format."""
    ETC1S = 1
    UASTC = 2


class GlPass(IntEnum):
    """ingot_gl_pass."""

    SHADED = 0
    """Lit, tone-mapped and encoded as sRGB."""
    COLOR = 1
    """The base colour alone, as sRGB."""
    NORMAL = 2
    """The shading normal in world space, as n / 2 + 1 / 2."""
    UV = 3
    """The fractional part of TEXCOORD_0, in red and green."""
    DEPTH = 4
    """White at the near plane to black at the far one. Every surface fills the depth buffer."""


class GlEnvironment(IntEnum):
    """ingot_gl_environment. The light from all around. A model's own lights add to it."""

    STUDIO = 0
    WHITE = 1
    """A radiance of 1 from every direction."""
    NONE = 2
    PANORAMA = 3
    """The one that the context was last given."""


class ObjIndices(IntEnum):
    """ingot_obj_indices. How elements refer to their vertices."""

    BY_SIZE = 0
    """Relative for scenes of more than two million vertices."""
    ABSOLUTE = 1
    """Counted from the start of the file."""
    RELATIVE = 2
    """Negative, counted back from the element, which makes a large file much smaller."""


class OutputFlag(IntFlag):
    """ingot_output_flag."""

    REPLACE = 1
    """A regular file of that name may be replaced. Nothing else ever is."""
    MAKE_FOLDERS = 2
    """Create the folders that lead to it."""


class RepackSource(IntEnum):
    """ingot_repack_source."""

    ONE = 0
    ZERO = 1
    R = 2
    """These four: that channel of the texture in the rule's role."""
    G = 3
    B = 4
    A = 5


class GpuFormat(IntFlag):
    """ingot_gpu_format. Each is a bit, so that a sum of them says what a device has. All but the first hold blocks of 4
    x 4 texels, in tight rows from the top."""

    RGBA8 = 1
    """Every device has it, whether or not the sum says so."""
    BC1 = 2
    """Without alpha."""
    BC4 = 4
    BC5 = 8
    BC7 = 16
    ETC1 = 32
    """Also valid as ETC2 RGB8, which is how its vk_format and gl_format name it."""
    ETC2_RGBA = 64
    ASTC_4X4 = 128
