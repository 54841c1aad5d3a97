/* The arithmetic of posing: its vector and plain forms against each other, and against libm. */
#include "core/pose/joints.h"
#include "support/testing.h"

#include <math.h>

/* The same file, built without vector instructions. */
void plain_from_keys(mrw_joints *, const mrw_bone_group *, uint32_t, const mrw_key_mix *);
void plain_mix(mrw_joints *, const mrw_joints *, uint32_t, float);
void plain_to_transforms(const mrw_joints *, uint32_t, mrw_transform *);

typedef struct trial {
    mrw_bone_group group;
    mrw_keys keys[2];
    mrw_key_mix mix;
} trial;

/* From -1 to 1, and evenly spread. */
static float next_number(void)
{
    static uint32_t seed = 1;
    return (float)test_random_between(&seed, -1, 1);
}

/* The steps between keys run from a tiny fraction of a degree to several turns. */
static void make_trial(trial *made, int number)
{
    float scale = powf(10, -(float)(number % 5) - 3.5f);
    for (int channel = 0; channel < 6; channel++) {
        for (int bone = 0; bone < MRW_BONES_IN_GROUP; bone++) {
            made->group.defaults[channel][bone] = 7 * next_number();
            made->group.scales[channel][bone] = scale;
            for (int i = 0; i < 4; i++)
                made->keys[i / 2].pairs[channel][bone][i % 2] = (int16_t)(32767 * next_number());
        }
    }
    made->mix =
        (mrw_key_mix){&made->keys[0], &made->keys[1], fabsf(next_number()), fabsf(next_number())};
}

static void exact_rotation(const trial *given, int blend, int bone, int frame, double rotation[4])
{
    double s[3], c[3];
    for (int axis = 0; axis < 3; axis++) {
        float angle = given->group.defaults[3 + axis][bone] +
                      given->group.scales[3 + axis][bone] *
                          (float)given->keys[blend].pairs[3 + axis][bone][frame];
        s[axis] = sin(angle / 2.0);
        c[axis] = cos(angle / 2.0);
    }
    for (int axis = 0; axis < 3; axis++) {
        int next = (axis + 1) % 3, last = (axis + 2) % 3;
        rotation[axis] =
            s[axis] * c[next] * c[last] + (axis == 1 ? 1 : -1) * c[axis] * s[next] * s[last];
    }
    rotation[3] = c[0] * c[1] * c[2] + s[0] * s[1] * s[2];
}

static void exact_slerp(double from[4], const double to[4], double weight)
{
    double cosine = from[0] * to[0] + from[1] * to[1] + from[2] * to[2] + from[3] * to[3];
    double angle = acos(fmin(fabs(cosine), 1 - 1e-12));
    for (int i = 0; i < 4; i++)
        from[i] =
            (from[i] * sin((1 - weight) * angle) + to[i] * copysign(sin(weight * angle), cosine)) /
            sin(angle);
}

TEST(rotations_are_within_a_few_millionths_at_any_angle)
{
    for (int number = 0; number < 2000; number++) {
        trial given;
        make_trial(&given, number);
        mrw_joints joints;
        mrw_joints_from_keys(&joints, &given.group, 1, &given.mix);
        for (int bone = 0; bone < MRW_BONES_IN_GROUP; bone++) {
            double exact[4][4];
            for (int i = 0; i < 4; i++)
                exact_rotation(&given, i / 2, bone, i % 2, exact[i]);
            exact_slerp(exact[0], exact[1], given.mix.fraction);
            exact_slerp(exact[2], exact[3], given.mix.fraction);
            exact_slerp(exact[0], exact[2], given.mix.weight);
            double same = 0, negated = 0;
            for (int i = 0; i < 4; i++) {
                same = fmax(same, fabs(joints.rotation[i][bone] - exact[0][i]));
                negated = fmax(negated, fabs(joints.rotation[i][bone] + exact[0][i]));
            }
            assert_float_equal(fmin(same, negated), 0, 2e-6f);
        }
    }
}

TEST(the_plain_form_gives_the_same_bits)
{
    mrw_joints earlier = {0};
    for (int number = 0; number < 2000; number++) {
        trial given;
        make_trial(&given, number);
        mrw_joints joints[2];
        mrw_transform transforms[2][MRW_BONES_IN_GROUP];
        mrw_joints_from_keys(&joints[0], &given.group, 1, &given.mix);
        plain_from_keys(&joints[1], &given.group, 1, &given.mix);
        mrw_joints_mix(&joints[0], &earlier, 1, 0.3f);
        plain_mix(&joints[1], &earlier, 1, 0.3f);
        mrw_joints_to_transforms(&joints[0], 1, transforms[0]);
        plain_to_transforms(&joints[1], 1, transforms[1]);
        assert_memory_equal(transforms[0], transforms[1], sizeof *transforms);
        earlier = joints[0];
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rotations_are_within_a_few_millionths_at_any_angle),
        cmocka_unit_test(the_plain_form_gives_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
