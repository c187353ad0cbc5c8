"""Reads the Khronos registry into plain objects."""

import re
import xml.etree.ElementTree as ElementTree
from dataclasses import dataclass, field
from pathlib import Path

# For each SstScalar: the C type that passes it, the member of SstArgument that holds it, and its GL types.
SCALARS = {
    'VOID': ('void', '', 'void GLvoid'),
    'INT8': ('int8_t', 'i', 'GLbyte'),
    'UINT8': ('uint8_t', 'u', 'GLubyte'),
    'INT16': ('int16_t', 'i', 'GLshort'),
    'UINT16': ('uint16_t', 'u', 'GLushort'),
    'INT32': ('int32_t', 'i', 'GLint GLsizei'),
    'UINT32': ('uint32_t', 'u', 'GLuint GLhandleARB'),
    'INT64': ('int64_t', 'i', 'GLint64 GLint64EXT GLintptr GLintptrARB GLsizeiptr GLsizeiptrARB '
                              'GLvdpauSurfaceNV'),
    'UINT64': ('uint64_t', 'u', 'GLuint64 GLuint64EXT XID'),
    'FLOAT': ('float', 'f', 'GLfloat GLclampf'),
    'DOUBLE': ('double', 'd', 'GLdouble GLclampd'),
    'HALF': ('uint16_t', 'u', 'GLhalfNV'),
    'FIXED': ('int32_t', 'i', 'GLfixed GLclampx'),
    'BOOLEAN': ('uint8_t', 'u', 'GLboolean'),
    'ENUM': ('uint32_t', 'u', 'GLenum'),
    'BITFIELD': ('uint32_t', 'u', 'GLbitfield'),
    'CHAR': ('char', 'i', 'GLchar GLcharARB'),
    'HANDLE': ('void *', 'p', ''),
}
SCALAR_OF_TYPE = {name: scalar for scalar, row in SCALARS.items() for name in row[2].split()}

# Array lengths that the registry leaves out or gets wrong, as (function, parameter, length). The first row
# whose two patterns match wins, and its length may use the groups of the first pattern.
LENGTHS = [
    (r'gl(?:Program)?UniformMatrix(\d)x(\d)\w+', 'value', r'count*\1*\2'),
    (r'gl(?:Program)?UniformMatrix(\d)\w+', 'value', r'count*\1*\1'),
    (r'gl(?:Program)?Uniform(\d)\w+', 'value', r'count*\1'),
    (r'gl(?:Program)?UniformHandle\w+', 'values?', 'count'),
    (r'glProgram(?:Env|Local)Parameters\w+', 'params', 'count*4'),
    (r'gl(?:Viewport|Scissor|ScissorExclusive)Arrayv\w*|glWindowRectanglesEXT', 'v|box', 'count*4'),
    (r'glDepthRangeArray\w+', 'v', 'count*2'),
    (r'glClear(?:Buffer|NamedFramebuffer)(?:f|i|ui)v', 'value', 'CLEAR(buffer)'),
    (r'glMap1[dfx](?:OES)?', 'points', 'MAP1(target)'),
    (r'glMap2[dfx](?:OES)?', 'points', 'MAP2(target)'),
    (r'glCallLists', 'lists', 'LISTS(n)'),
    (r'glMatrix(?:Load|Mult)(?:Transpose)?[fd]EXT', 'm', '16'),
    (r'glMultiDraw(?:Arrays|Elements)(?:BaseVertex)?', 'first|count|indices|basevertex', 'drawcount'),
    (r'glMultiDraw(?:Arrays|Elements)EXT', 'first|count|indices', 'primcount'),
    (r'gl(?:Named)?(?:Framebuffer)?DrawBuffers\w*', 'bufs', 'n'),
    (r'glInvalidateNamedFramebuffer\w+', 'attachments', 'numAttachments'),
    (r'glNamedBuffer(?:Data|SubData|Storage)\w*', 'data', 'size'),
    (r'glBind(?:Buffers|VertexBuffers|Textures|Samplers|ImageTextures)\w*|glVertexArrayVertexBuffers', r'\w+',
     'count'),
    (r'gl(?:Vertex|VertexAttribL?|Color|Normal|TexCoord|MultiTexCoord|SecondaryColor)I?(\d)N?u?[a-z](?:64)?v'
     r'[A-Z]*', 'v|coords', r'\1'),
    (r'gl\w+P\duiv', r'\w+', '1'),
]


@dataclass
class Parameter:
    name: str
    declaration: str
    group: str = ''
    length: str = ''

    @property
    def pointers(self) -> int:
        return self.declaration.count('*') + self.declaration.count('[')

    @property
    def is_const(self) -> bool:
        return self.declaration.startswith('const')

    @property
    def scalar(self) -> str:
        return SCALAR_OF_TYPE.get(re.findall(r'\w+', self.declaration.removeprefix('const'))[0], 'HANDLE')

    @property
    def passed_as(self) -> tuple[str, str]:
        """The C type that passes it, and the member of SstArgument that holds it."""
        return SCALARS['HANDLE' if self.pointers else self.scalar][:2]


@dataclass
class Function:
    name: str
    result: Parameter
    parameters: list[Parameter]
    alias: str = ''

    @property
    def signature(self) -> tuple[tuple[str, str], ...]:
        """The result, then the parameters. Functions with the same signature share generated code."""
        return tuple(p.passed_as for p in [self.result, *self.parameters])


@dataclass
class Enum:
    name: str
    text: str
    groups: list[str]

    @property
    def value(self) -> int:
        return int(self.text, 0)


@dataclass
class Registry:
    types: list[str] = field(default_factory=list)
    enums: list[Enum] = field(default_factory=list)  # Of several names for a value, the best comes first.
    gl: list[Function] = field(default_factory=list)
    window_system: list[Function] = field(default_factory=list)

    @property
    def functions(self) -> list[Function]:
        return self.gl + self.window_system


def find_length(function: str, parameter: str, given: str) -> str:
    for function_pattern, parameter_pattern, length in LENGTHS:
        match = re.fullmatch(function_pattern, function)
        if match and re.fullmatch(parameter_pattern, parameter):
            return match.expand(length)
    return given


def read_parameter(element: ElementTree.Element, function: str) -> Parameter:
    name = element.findtext('name', '')
    declaration = ''.join(''.join(element.itertext()).rsplit(name, 1)).strip()
    parameter = Parameter(name, declaration, element.get('group', ''))
    if parameter.pointers:
        parameter.length = find_length(function, name, element.get('len', ''))
    return parameter


def read_function(element: ElementTree.Element) -> Function:
    name = element.findtext('proto/name', '')
    result, *parameters = [read_parameter(e, name) for e in element if e.tag in ('proto', 'param')]
    return Function(name, result, parameters, ''.join(e.attrib['name'] for e in element.iterfind('alias')))


def read_prototype(line: str) -> Function:
    result, *parameters = [Parameter(name, declaration.strip())
                           for declaration, name in re.findall(r'([\w ]+?[ *])(\w+)(?: \(|,|\))', line)]
    return Function(result.name, result, parameters)


def read_enums(root: ElementTree.Element) -> list[Enum]:
    enums = {e.attrib['name']: Enum(e.attrib['name'], e.attrib['value'], e.get('group', '').split(','))
             for e in root.iterfind('enums/enum') if e.get('api', 'gl') == 'gl'}
    standard = {e.attrib['name'] for e in root.iterfind('feature/require/enum')}
    removed = {e.attrib['name'] for e in root.iterfind('feature/remove/enum')}

    def rank(enum: Enum) -> tuple[bool, bool, bool]:
        return enum.name not in standard, enum.name in removed, not enum.name.endswith(('ARB', 'KHR', 'EXT'))

    return sorted(enums.values(), key=rank)


def load(gl_xml: Path) -> Registry:
    root = ElementTree.parse(gl_xml).getroot()
    prototypes = Path(__file__).with_name('window-system.txt').read_text(encoding='utf-8').splitlines()
    return Registry(
        types=[''.join(e.itertext()) for e in root.iterfind('types/type')],
        enums=read_enums(root),
        gl=sorted(map(read_function, root.iterfind('commands/command')), key=lambda f: f.name),
        window_system=[read_prototype(line) for line in prototypes if not line.startswith('#')],
    )
