// Written by scripts/derive_coefficients.py. Change that, and run it again.

// @routine LN_2_f32
const vec2 LN_2_f32 =
    vec2(0.69314575, 1.4286068e-06);

// @routine LOG2_E_f32
const vec2 LOG2_E_f32 =
    vec2(1.442695, 1.925963e-08);

// @routine LOG10_E_f32
const vec2 LOG10_E_f32 =
    vec2(0.4342945, -1.010305e-08);

// @routine TWO_THIRDS_f32
const vec2 TWO_THIRDS_f32 =
    vec2(0.6666667, -1.9868216e-08);

// @routine QUARTERS_PER_RADIAN_f32
const float QUARTERS_PER_RADIAN_f32 =
    float(0.63661975);

// @routine QUARTER_TURN_f32
const vec3 QUARTER_TURN_f32 =
    vec3(1.5707964, -4.371139e-08, -1.7151245e-15);

// @routine SQRT_HALF_f32
const vec2 SQRT_HALF_f32 =
    vec2(0.70710677, 1.21016175e-08);

// @routine LOG_SQRT_TURN_f32
const float LOG_SQRT_TURN_f32 =
    float(0.9189385);

// @routine two_over_pi_f32
// The integer part of 2^198 * 2/pi, in blocks of 16 bytes from the lowest up.
uvec4 two_over_pi_f32(uint block) {
    uvec4 bits = uvec4(0u);
    bits = block == 0u ? uvec4(0x10E4107Fu, 0xD8A5664Fu, 0x4D377036u, 0x09D5F47Du) : bits;
    bits = block == 1u ? uvec4(0x91054A7Fu, 0xBE60DB93u, 0x00000028u, 0x00000000u) : bits;
    return bits;
}

// @routine exp_series_f32
// expm1(x) = x + x^2 P(x) on [-0.347, 0.347],
// with a relative error of 0.24 * 2^-24.
float exp_series_f32(float v) {
    precise float p = 0.001386309;
    p = fma(p, v, 0.008366872);
    p = fma(p, v, 0.04166752);
    p = fma(p, v, 0.1666654);
    p = fma(p, v, 0.49999997);
    return p;
}

// @routine log_series_f32
// log1p(x) = x + x^2 P(x) on [-0.293, 0.415],
// with a relative error of 0.077 * 2^-24.
float log_series_f32(float v) {
    precise float p = -0.074721746;
    p = fma(p, v, 0.1282975);
    p = fma(p, v, -0.1326714);
    p = fma(p, v, 0.1419529);
    p = fma(p, v, -0.16607834);
    p = fma(p, v, 0.20001234);
    p = fma(p, v, -0.2500161);
    p = fma(p, v, 0.33333337);
    p = fma(p, v, -0.49999988);
    return p;
}

// @routine log_ratio_series_f32
// log((1 + x) / (1 - x)) = 2 x + 2/3 x^3 + x^5 P(x^2) on [0, 0.172],
// with a relative error of 0.00015 * 2^-24.
float log_ratio_series_f32(float v) {
    precise float p = 0.23426892;
    p = fma(p, v, 0.2854679);
    p = fma(p, v, 0.40000156);
    return p;
}

// @routine sin_series_f32
// sin(x) = x + x^3 P(x^2) on [0, 0.805],
// with a relative error of 0.085 * 2^-24.
float sin_series_f32(float v) {
    precise float p = -0.0001950372;
    p = fma(p, v, 0.008332087);
    p = fma(p, v, -0.16666654);
    return p;
}

// @routine cos_series_f32
// cos(x) = 1 + x^2 P(x^2) on [0, 0.805],
// with a relative error of 0.0026 * 2^-24.
float cos_series_f32(float v) {
    precise float p = 2.4412713e-05;
    p = fma(p, v, -0.0013887134);
    p = fma(p, v, 0.04166664);
    p = fma(p, v, -0.5);
    return p;
}

// @routine tan_series_f32
// tan(x) = x + x^3 P(x^2) on [0, 0.805],
// with a relative error of 0.039 * 2^-24.
float tan_series_f32(float v) {
    precise float p = 0.00458409;
    p = fma(p, v, -0.00031133997);
    p = fma(p, v, 0.011132086);
    p = fma(p, v, 0.02117759);
    p = fma(p, v, 0.054077737);
    p = fma(p, v, 0.13332535);
    p = fma(p, v, 0.33333352);
    return p;
}

// @routine asin_series_f32
// asin(x) = x + x^3 P(x^2) on [0, 0.5],
// with a relative error of 0.091 * 2^-24.
float asin_series_f32(float v) {
    precise float p = 0.04183837;
    p = fma(p, v, 0.024385637);
    p = fma(p, v, 0.045425415);
    p = fma(p, v, 0.07495689);
    p = fma(p, v, 0.16666742);
    return p;
}

// @routine atan_series_f32
// atan(x) = x + x^3 P(x^2) on [0, 1],
// with a relative error of 0.3 * 2^-24.
float atan_series_f32(float v) {
    precise float p = 0.0029090086;
    p = fma(p, v, -0.016328737);
    p = fma(p, v, 0.043162696);
    p = fma(p, v, -0.07549544);
    p = fma(p, v, 0.106656216);
    p = fma(p, v, -0.1421124);
    p = fma(p, v, 0.19993842);
    p = fma(p, v, -0.33333158);
    return p;
}

// @routine tanh_series_f32
// tanh(x) = x + x^3 P(x^2) on [0, 0.625],
// with a relative error of 0.076 * 2^-24.
float tanh_series_f32(float v) {
    precise float p = -0.0057114176;
    p = fma(p, v, 0.020645875);
    p = fma(p, v, -0.053742208);
    p = fma(p, v, 0.13331479);
    p = fma(p, v, -0.33333284);
    return p;
}

// @routine erf_series_f32
// erf(x) = x + x P(x^2) on [0, 1],
// with a relative error of 0.024 * 2^-24.
float erf_series_f32(float v) {
    precise float p = 7.908917e-05;
    p = fma(p, v, -0.00080277276);
    p = fma(p, v, 0.005190448);
    p = fma(p, v, -0.026855014);
    p = fma(p, v, 0.11283617);
    p = fma(p, v, -0.3761263);
    p = fma(p, v, 0.12837917);
    return p;
}

// @routine erfc_series_f32
// (1 + 2 z) exp(z^2) erfc(z) = 1 + P(x), where x = (z - 4) / (z + 4), on [-0.78, 0.75],
// with a relative error of 0.25 * 2^-24.
float erfc_series_f32(float v) {
    precise float p = -0.00046994383;
    p = fma(p, v, 0.004675386);
    p = fma(p, v, -0.01641391);
    p = fma(p, v, 0.037384167);
    p = fma(p, v, -0.06625486);
    p = fma(p, v, 0.0936759);
    p = fma(p, v, -0.101051174);
    p = fma(p, v, 0.068103164);
    p = fma(p, v, 0.015380406);
    p = fma(p, v, -0.1396213);
    p = fma(p, v, 0.23299511);
    return p;
}

// @routine erfinv_series_f32
// erfinv(x) = x + x P(x^2) on [0, 0.75],
// with a relative error of 0.13 * 2^-24.
float erfinv_series_f32(float v) {
    precise float p = 0.73794055;
    p = fma(p, v, -1.2656386);
    p = fma(p, v, 1.0933338);
    p = fma(p, v, -0.4348553);
    p = fma(p, v, 0.17930666);
    p = fma(p, v, 0.04484819);
    p = fma(p, v, 0.08832838);
    p = fma(p, v, 0.1274785);
    p = fma(p, v, 0.23201494);
    p = fma(p, v, -0.11377308);
    return p;
}

// @routine erfcinv_near_series_f32
// erfcinv(exp(-t^2)) = t + P(x), where t = 2 + x, on [-0.875, 1],
// with a relative error of 0.18 * 2^-24.
float erfcinv_near_series_f32(float v) {
    precise float p = -5.862763e-05;
    p = fma(p, v, 0.00022780892);
    p = fma(p, v, -0.00054675597);
    p = fma(p, v, 0.0012707247);
    p = fma(p, v, -0.0027688153);
    p = fma(p, v, 0.005158017);
    p = fma(p, v, -0.00715637);
    p = fma(p, v, 0.0008936127);
    p = fma(p, v, 0.049553055);
    p = fma(p, v, -0.33181167);
    return p;
}

// @routine erfcinv_middle_series_f32
// erfcinv(exp(-t^2)) = t + P(x), where t = 5 + x, on [-2, 3],
// with a relative error of 0.27 * 2^-24.
float erfcinv_middle_series_f32(float v) {
    precise float p = -1.509552e-08;
    p = fma(p, v, 1.2410412e-07);
    p = fma(p, v, -3.6241426e-07);
    p = fma(p, v, 4.3486048e-07);
    p = fma(p, v, 1.7508723e-06);
    p = fma(p, v, -3.4226563e-05);
    p = fma(p, v, 0.00035350327);
    p = fma(p, v, -0.0030160325);
    p = fma(p, v, 0.024620917);
    p = fma(p, v, -0.22061512);
    return p;
}

// @routine erfcinv_far_series_f32
// erfcinv(exp(-t^2)) = t + P(x), where t = 16 + x, on [-8, 11.5],
// with a relative error of 0.25 * 2^-24.
float erfcinv_far_series_f32(float v) {
    precise float p = 2.498983e-13;
    p = fma(p, v, -8.098569e-12);
    p = fma(p, v, 1.1343067e-10);
    p = fma(p, v, -1.5780679e-09);
    p = fma(p, v, 3.1779052e-08);
    p = fma(p, v, -6.260055e-07);
    p = fma(p, v, 1.1805146e-05);
    p = fma(p, v, -0.00022799482);
    p = fma(p, v, 0.004608241);
    p = fma(p, v, -0.10472899);
    return p;
}

// @routine gammaln_series_f32
// gammaln(2 + x) = x/2 + x P(x) on [-0.5, 0.5],
// with a relative error of 0.057 * 2^-24.
float gammaln_series_f32(float v) {
    precise float p = -0.00026391662;
    p = fma(p, v, 0.0005665343);
    p = fma(p, v, -0.0011814862);
    p = fma(p, v, 0.0028806732);
    p = fma(p, v, -0.007386664);
    p = fma(p, v, 0.02058136);
    p = fma(p, v, -0.06735228);
    p = fma(p, v, 0.32246703);
    p = fma(p, v, -0.077215664);
    return p;
}

// @routine stirling_series_f32
// 1 + log(n! / (sqrt(2 pi n) (n / e)^n)) = 1 + x P(x^2), where x = 1 / n, on [0, 0.125],
// with a relative error of 0.026 * 2^-24.
float stirling_series_f32(float v) {
    precise float p = -0.0027626453;
    p = fma(p, v, 0.083333276);
    return p;
}

// @routine reflection_series_f32
// 1 + log(pi x / sin(pi x)) = 1 + x^2 P(x^2) on [0, 0.5],
// with a relative error of 0.049 * 2^-24.
float reflection_series_f32(float v) {
    precise float p = 0.37131894;
    p = fma(p, v, 0.12203067);
    p = fma(p, v, 0.26449895);
    p = fma(p, v, 0.33798927);
    p = fma(p, v, 0.5412032);
    p = fma(p, v, 1.6449336);
    return p;
}
