uniform vec4 u_color[1];

layout(location = 0) out vec4 o_color;

void main()
{
    o_color = u_color[0];
}
