#include "core/pose/joints.h"

#include "core/base/memory.h"
#include "core/pose/lanes.h"

/* One for each bone of a group. */
typedef struct quaternions {
    lanes x, y, z, w;
} quaternions;

/* Of four angles at once. */
typedef struct half_angle {
    lanes sine, cosine;
} half_angle;

/* Half of an angle, less the half turns that bring it within a quarter turn of zero. */
static inline lanes reduce_half(lanes radians)
{
    /* A float this large has no fraction, so adding it rounds. */
    const lanes rounder = lanes_of(0x1.8p23f);
    lanes circles = lanes_multiply_add(radians, lanes_of(0.159154943f), rounder);
    circles = lanes_subtract(circles, rounder);
    /* Pi in two parts, the first of which multiplies exactly. */
    lanes half =
        lanes_multiply_add(circles, lanes_of(-3.140625f), lanes_multiply(radians, lanes_of(0.5f)));
    return lanes_multiply_add(circles, lanes_of(-9.67653590e-4f), half);
}

/* Fitted to that range, from the highest power of the square down. The error is about 1e-7. */
#define FITTED_TERMS 5
static const float sine_over_angle[FITTED_TERMS] = {2.60003596e-06f, -0.000198066069f,
                                                    0.00833301718f, -0.166666571f, 1};
static const float cosine_terms[FITTED_TERMS] = {2.31941636e-05f, -0.00138559181f, 0.0416639884f,
                                                 -0.499999323f, 1};

/* A sine and its cosine may both come out negated, which leaves a rotation as it is. Each term
 * waits for the one before, so the axes take turns. */
static inline void halve(const lanes radians[3], half_angle halves[3])
{
    lanes reduced[3], squares[3];
    for (int axis = 0; axis < 3; axis++) {
        reduced[axis] = reduce_half(radians[axis]);
        squares[axis] = lanes_multiply(reduced[axis], reduced[axis]);
        halves[axis] = (half_angle){lanes_of(sine_over_angle[0]), lanes_of(cosine_terms[0])};
    }
    for (int term = 1; term < FITTED_TERMS; term++) {
        for (int axis = 0; axis < 3; axis++)
            halves[axis] = (half_angle){lanes_multiply_add(halves[axis].sine, squares[axis],
                                                           lanes_of(sine_over_angle[term])),
                                        lanes_multiply_add(halves[axis].cosine, squares[axis],
                                                           lanes_of(cosine_terms[term]))};
    }
    for (int axis = 0; axis < 3; axis++)
        halves[axis].sine = lanes_multiply(halves[axis].sine, reduced[axis]);
}

static inline lanes read_channel(const mrw_bone_group *group, const mrw_keys *keys, int channel,
                                 bool next)
{
    return lanes_multiply_add(lanes_load(group->scales[channel]),
                              lanes_load_from_pairs(keys->pairs[channel], next),
                              lanes_load(group->defaults[channel]));
}

/* The rotation Rz Ry Rx. */
static inline quaternions read_rotations(const mrw_bone_group *group, const mrw_keys *keys,
                                         bool next)
{
    half_angle halves[3];
    halve((lanes[]){read_channel(group, keys, 3, next), read_channel(group, keys, 4, next),
                    read_channel(group, keys, 5, next)},
          halves);
    half_angle x = halves[0], y = halves[1], z = halves[2];
    quaternions yx = {lanes_multiply(x.sine, y.cosine), lanes_multiply(x.cosine, y.sine),
                      lanes_multiply(x.sine, y.sine), lanes_multiply(x.cosine, y.cosine)};
    return (quaternions){
        lanes_subtract(lanes_multiply(yx.x, z.cosine), lanes_multiply(yx.y, z.sine)),
        lanes_multiply_add(yx.y, z.cosine, lanes_multiply(yx.x, z.sine)),
        lanes_subtract(lanes_multiply(yx.w, z.sine), lanes_multiply(yx.z, z.cosine)),
        lanes_multiply_add(yx.w, z.cosine, lanes_multiply(yx.z, z.sine))};
}

static inline quaternions load_rotations(const mrw_joints *joints)
{
    return (quaternions){lanes_load(joints->rotation[0]), lanes_load(joints->rotation[1]),
                         lanes_load(joints->rotation[2]), lanes_load(joints->rotation[3])};
}

static inline void store_rotations(mrw_joints *joints, const quaternions *rotations)
{
    lanes_store(joints->rotation[0], rotations->x);
    lanes_store(joints->rotation[1], rotations->y);
    lanes_store(joints->rotation[2], rotations->z);
    lanes_store(joints->rotation[3], rotations->w);
}

/* Slerp's weight, sin(t a) / sin(a), is a power series in cos(a) - 1 whose coefficients depend on t
 * alone, and so serve every bone. Each term is at most (1 - cos(a)) / 2 of the one before. */
#define ALL_TERMS 20

/* Enough to leave out less than 1e-7. */
static inline int count_terms(lanes cosines_less_one)
{
    if (!lanes_any_below(cosines_less_one, -0.01f))
        return 3;
    return lanes_any_below(cosines_less_one, -0.25f) ? ALL_TERMS : 7;
}

/* The terms of the power series for slerp at one weight, worked out as far as they are needed. */
typedef struct slerp_series {
    float weight;
    int known_terms;
    lanes from[ALL_TERMS], to[ALL_TERMS];
} slerp_series;

static void extend_series(slerp_series *series, int terms)
{
    float rest = 1 - series->weight, weight = series->weight, from = rest, to = weight;
    for (int i = 0; i < terms; i++) {
        series->from[i] = lanes_of(from);
        series->to[i] = lanes_of(to);
        float n = (float)i + 1, divisor = n * (2 * n + 1);
        from *= (rest * rest - n * n) / divisor;
        to *= (weight * weight - n * n) / divisor;
    }
    series->known_terms = terms;
}

static inline lanes weigh(lanes a, lanes a_weight, lanes b, const lanes *b_weight)
{
    return lanes_multiply_add(a, a_weight, lanes_multiply(b, *b_weight));
}

/* As the engines do, it takes the shorter way and does not renormalise. */
static inline quaternions slerp(slerp_series *series, const quaternions *a, const quaternions *b)
{
    lanes cosine = lanes_add(weigh(a->x, b->x, a->y, &b->y), weigh(a->z, b->z, a->w, &b->w));
    lanes gap = lanes_subtract(lanes_negate_by_sign(cosine, cosine), lanes_of(1));
    int terms = count_terms(gap);
    if (series->known_terms < terms)
        extend_series(series, terms);
    lanes from = series->from[terms - 1], to = series->to[terms - 1];
    for (int i = terms - 2; i >= 0; i--) {
        from = lanes_multiply_add(from, gap, series->from[i]);
        to = lanes_multiply_add(to, gap, series->to[i]);
    }
    to = lanes_negate_by_sign(to, cosine);
    return (quaternions){weigh(a->x, from, b->x, &to), weigh(a->y, from, b->y, &to),
                         weigh(a->z, from, b->z, &to), weigh(a->w, from, b->w, &to)};
}

static inline lanes lerp(lanes from, lanes to, float weight)
{
    return lanes_multiply_add(lanes_subtract(to, from), lanes_of(weight), from);
}

static void start_series(slerp_series *series, float weight)
{
    series->weight = weight;
    series->known_terms = 0;
}

/* Whether any angle differs between the two frames. */
static inline bool turns(const mrw_keys *keys)
{
    uint64_t words[6], differences = 0;
    memcpy(words, keys->pairs[3], sizeof words);
    for (int i = 0; i < 6; i++)
        differences |= words[i] ^ words[i] >> 16;
    return (differences & 0x0000FFFF0000FFFF) != 0;
}

static inline void sample(mrw_joints *joints, const mrw_bone_group *group, const mrw_keys *keys,
                          slerp_series *between_frames)
{
    for (int axis = 0; axis < 3; axis++)
        lanes_store(joints->position[axis],
                    lerp(read_channel(group, keys, axis, false),
                         read_channel(group, keys, axis, true), between_frames->weight));
    quaternions now = read_rotations(group, keys, false);
    if (between_frames->weight > 0 && turns(keys)) {
        quaternions next = read_rotations(group, keys, true);
        now = slerp(between_frames, &now, &next);
    }
    store_rotations(joints, &now);
}

static inline void mix(mrw_joints *joints, const mrw_joints *others, slerp_series *series)
{
    quaternions from = load_rotations(joints), to = load_rotations(others);
    quaternions mixed = slerp(series, &from, &to);
    store_rotations(joints, &mixed);
    for (int axis = 0; axis < 3; axis++)
        lanes_store(joints->position[axis],
                    lerp(lanes_load(joints->position[axis]), lanes_load(others->position[axis]),
                         series->weight));
}

void mrw_joints_from_keys(mrw_joints *joints, const mrw_bone_group *groups, uint32_t count,
                          const mrw_key_mix *keys)
{
    slerp_series between_frames, between_blends;
    start_series(&between_frames, keys->fraction);
    start_series(&between_blends, keys->weight);
    for (uint32_t i = 0; i < count; i++)
        sample(&joints[i], &groups[i], &keys->first[i], &between_frames);
    /* Most of a player, such as his legs and fingers, is the same in both. */
    for (uint32_t i = 0; keys->weight > 0 && i < count; i++) {
        if (memcmp(&keys->first[i], &keys->second[i], sizeof(mrw_keys)) == 0)
            continue;
        mrw_joints others;
        sample(&others, &groups[i], &keys->second[i], &between_frames);
        mix(&joints[i], &others, &between_blends);
    }
}

void mrw_joints_mix(mrw_joints *joints, const mrw_joints *others, uint32_t count, float weight)
{
    slerp_series series;
    start_series(&series, weight);
    for (uint32_t i = 0; i < count; i++)
        mix(&joints[i], &others[i], &series);
}

static inline void store_row(mrw_transform *four, int axis, lanes columns[4])
{
    lanes_transpose(columns[0], columns[1], columns[2], columns[3]);
    for (int bone = 0; bone < MRW_BONES_IN_GROUP; bone++)
        lanes_store(four[bone].rows[axis], columns[bone]);
}

void mrw_joints_to_transforms(const mrw_joints *joints, uint32_t count, mrw_transform *transforms)
{
    for (uint32_t i = 0; i < count; i++, transforms += MRW_BONES_IN_GROUP) {
        quaternions q = load_rotations(&joints[i]);
        lanes x = lanes_add(q.x, q.x), y = lanes_add(q.y, q.y), z = lanes_add(q.z, q.z);
        lanes xx = lanes_multiply(x, q.x), yy = lanes_multiply(y, q.y), zz = lanes_multiply(z, q.z);
        lanes xy = lanes_multiply(x, q.y), xz = lanes_multiply(x, q.z), yz = lanes_multiply(y, q.z);
        lanes xw = lanes_multiply(x, q.w), yw = lanes_multiply(y, q.w), zw = lanes_multiply(z, q.w);
        lanes one = lanes_of(1);
        store_row(transforms, 0,
                  (lanes[]){lanes_subtract(one, lanes_add(yy, zz)), lanes_subtract(xy, zw),
                            lanes_add(xz, yw), lanes_load(joints[i].position[0])});
        store_row(transforms, 1,
                  (lanes[]){lanes_add(xy, zw), lanes_subtract(one, lanes_add(xx, zz)),
                            lanes_subtract(yz, xw), lanes_load(joints[i].position[1])});
        store_row(transforms, 2,
                  (lanes[]){lanes_subtract(xz, yw), lanes_add(yz, xw),
                            lanes_subtract(one, lanes_add(xx, yy)),
                            lanes_load(joints[i].position[2])});
    }
}
