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

// @routine LN_2_f64
const dvec2 LN_2_f64 =
    dvec2(0.6931471805598903lf, 5.497923018708371e-14lf);

// @routine LOG2_E_f64
const dvec2 LOG2_E_f64 =
    dvec2(1.4426950408889634lf, 2.0355273740931033e-17lf);

// @routine LOG10_E_f64
const dvec2 LOG10_E_f64 =
    dvec2(0.4342944819032518lf, 1.098319650216765e-17lf);

// @routine TWO_THIRDS_f64
const dvec2 TWO_THIRDS_f64 =
    dvec2(0.6666666666666666lf, 3.700743415417188e-17lf);

// @routine QUARTERS_PER_RADIAN_f64
const double QUARTERS_PER_RADIAN_f64 =
    double(0.6366197723675814lf);

// @routine QUARTER_TURN_f64
const dvec3 QUARTER_TURN_f64 =
    dvec3(1.5707963267948966lf, 6.123233995736766e-17lf, -1.4973849048591698e-33lf);

// @routine two_over_pi_f64
// The integer part of 2^1158 * 2/pi, in blocks of 16 bytes from the lowest up.
uvec4 two_over_pi_f64(uint block) {
    uvec4 bits = uvec4(0u);
    bits = block == 0u ? uvec4(0xE3574215u, 0xFED7EC47u, 0x94A4BA9Au, 0x41CE7DE2u) : bits;
    bits = block == 1u ? uvec4(0xF97C5ECFu, 0x49EEB1FAu, 0x97FA8B5Du, 0xD18FD9A7u) : bits;
    bits = block == 2u ? uvec4(0xF2C26DD3u, 0x4D9FB3C9u, 0x829B47DBu, 0xCBC462D6u) : bits;
    bits = block == 3u ? uvec4(0x816603FBu, 0xFE25FFF7u, 0x7E4A0EC7u, 0x2117E2EFu) : bits;
    bits = block == 4u ? uvec4(0xD4CE7D27u, 0x64758E60u, 0x17DF904Eu, 0x671C09ADu) : bits;
    bits = block == 5u ? uvec4(0xAED1213Au, 0x208D7D4Bu, 0x4A69CFBAu, 0x877AC72Cu) : bits;
    bits = block == 6u ? uvec4(0x7464873Fu, 0x924BBA82u, 0x9374B801u, 0xC91B8E90u) : bits;
    bits = block == 7u ? uvec4(0xAEF1586Du, 0x9458EAF7u, 0x10E4107Fu, 0xD8A5664Fu) : bits;
    bits = block == 8u ? uvec4(0x4D377036u, 0x09D5F47Du, 0x91054A7Fu, 0xBE60DB93u) : bits;
    bits = block == 9u ? uvec4(0x00000028u, 0x00000000u, 0x00000000u, 0x00000000u) : bits;
    return bits;
}

// @routine exp_series_f64
// expm1(x) = x + x^2 P(x) on [-0.347, 0.347],
// with a relative error of 0.17 * 2^-53.
double exp_series_f64(double v) {
    precise double p = 2.5057511712508463e-08lf;
    p = fma(p, v, 2.762646877928383e-07lf);
    p = fma(p, v, 2.755739600417645e-06lf);
    p = fma(p, v, 2.480150414895231e-05lf);
    p = fma(p, v, 0.000198412697318498lf);
    p = fma(p, v, 0.0013888888932565328lf);
    p = fma(p, v, 0.00833333333338352lf);
    p = fma(p, v, 0.04166666666657329lf);
    p = fma(p, v, 0.166666666666666lf);
    p = fma(p, v, 0.5000000000000006lf);
    return p;
}

// @routine log_series_f64
// log1p(x) = x + x^2 P(x) on [-0.293, 0.415],
// with a relative error of 0.088 * 2^-53.
double log_series_f64(double v) {
    precise double p = 0.025534162363656857lf;
    p = fma(p, v, -0.05934471413625575lf);
    p = fma(p, v, 0.06531058938609254lf);
    p = fma(p, v, -0.057050244261259465lf);
    p = fma(p, v, 0.05664297341040114lf);
    p = fma(p, v, -0.06190181696376618lf);
    p = fma(p, v, 0.0668471808931878lf);
    p = fma(p, v, -0.07150287543306902lf);
    p = fma(p, v, 0.07691557691043865lf);
    p = fma(p, v, -0.08332846719520373lf);
    p = fma(p, v, 0.09090920403022736lf);
    p = fma(p, v, -0.10000018482946797lf);
    p = fma(p, v, 0.11111111327170495lf);
    p = fma(p, v, -0.12499999592856009lf);
    p = fma(p, v, 0.14285714275549474lf);
    p = fma(p, v, -0.1666666667153501lf);
    p = fma(p, v, 0.20000000000120188lf);
    p = fma(p, v, -0.249999999999732lf);
    p = fma(p, v, 0.33333333333332926lf);
    p = fma(p, v, -0.5000000000000004lf);
    return p;
}

// @routine log_ratio_series_f64
// log((1 + x) / (1 - x)) = 2 x + 2/3 x^3 + x^5 P(x^2) on [0, 0.172],
// with a relative error of 0.00011 * 2^-53.
double log_ratio_series_f64(double v) {
    precise double p = 0.13199964978839154lf;
    p = fma(p, v, 0.13256474838764437lf);
    p = fma(p, v, 0.1538676979672198lf);
    p = fma(p, v, 0.18181784149308092lf);
    p = fma(p, v, 0.22222222521766358lf);
    p = fma(p, v, 0.28571428570093066lf);
    p = fma(p, v, 0.4000000000000226lf);
    return p;
}

// @routine sin_series_f64
// sin(x) = x + x^3 P(x^2) on [0, 0.805],
// with a relative error of 0.05 * 2^-53.
double sin_series_f64(double v) {
    precise double p = 1.588936768297826e-10lf;
    p = fma(p, v, -2.505063387396566e-08lf);
    p = fma(p, v, 2.7557312931758894e-06lf);
    p = fma(p, v, -0.00019841269827748263lf);
    p = fma(p, v, 0.008333333333320076lf);
    p = fma(p, v, -0.16666666666666624lf);
    return p;
}

// @routine cos_series_f64
// cos(x) = 1 + x^2 P(x^2) on [0, 0.805],
// with a relative error of 0.00077 * 2^-53.
double cos_series_f64(double v) {
    precise double p = -1.1352867000706658e-11lf;
    p = fma(p, v, 2.0875591244693515e-09lf);
    p = fma(p, v, -2.755731337311919e-07lf);
    p = fma(p, v, 2.4801587286064034e-05lf);
    p = fma(p, v, -0.00138888888888686lf);
    p = fma(p, v, 0.04166666666666657lf);
    p = fma(p, v, -0.5lf);
    return p;
}

// @routine tan_series_f64
// tan(x) = x + x^3 P(x^2) on [0, 0.805],
// with a relative error of 0.3 * 2^-53.
double tan_series_f64(double v) {
    precise double p = 2.309988146323546e-05lf;
    p = fma(p, v, -5.4271355384877304e-05lf);
    p = fma(p, v, 0.0001070126558475732lf);
    p = fma(p, v, -4.5639908058096606e-05lf);
    p = fma(p, v, 0.00015026814959011493lf);
    p = fma(p, v, 0.0002156804252215965lf);
    p = fma(p, v, 0.0005973411253473653lf);
    p = fma(p, v, 0.0014542176270028284lf);
    p = fma(p, v, 0.0035923775000132716lf);
    p = fma(p, v, 0.008863209485544116lf);
    p = fma(p, v, 0.02186949028097756lf);
    p = fma(p, v, 0.05396825389965523lf);
    p = fma(p, v, 0.13333333333467737lf);
    p = fma(p, v, 0.3333333333333243lf);
    return p;
}

// @routine asin_series_f64
// asin(x) = x + x^3 P(x^2) on [0, 0.5],
// with a relative error of 0.16 * 2^-53.
double asin_series_f64(double v) {
    precise double p = 0.03153327743998211lf;
    p = fma(p, v, -0.015649810957516358lf);
    p = fma(p, v, 0.019147109559935812lf);
    p = fma(p, v, 0.006673353574588873lf);
    p = fma(p, v, 0.012134024164047914lf);
    p = fma(p, v, 0.013890864407252256lf);
    p = fma(p, v, 0.017359103800415127lf);
    p = fma(p, v, 0.02237180028245592lf);
    p = fma(p, v, 0.030381957258545603lf);
    p = fma(p, v, 0.044642856877334214lf);
    p = fma(p, v, 0.07500000000272306lf);
    p = fma(p, v, 0.16666666666665714lf);
    return p;
}

// @routine atan_series_f64
// atan(x) = x + x^3 P(x^2) on [0, 1],
// with a relative error of 0.28 * 2^-53.
double atan_series_f64(double v) {
    precise double p = -2.024053629285502e-05lf;
    p = fma(p, v, 0.00022292285098038397lf);
    p = fma(p, v, -0.0011639750767905906lf);
    p = fma(p, v, 0.0038566998373927366lf);
    p = fma(p, v, -0.009187837640638774lf);
    p = fma(p, v, 0.016985185990902853lf);
    p = fma(p, v, -0.025836905827413454lf);
    p = fma(p, v, 0.03407793218614203lf);
    p = fma(p, v, -0.04093384012605894lf);
    p = fma(p, v, 0.04674361185830618lf);
    p = fma(p, v, -0.052394040130018395lf);
    p = fma(p, v, 0.0587736106132744lf);
    p = fma(p, v, -0.0666587266331841lf);
    p = fma(p, v, 0.07692214987560327lf);
    p = fma(p, v, -0.09090901476140249lf);
    p = fma(p, v, 0.1111111069743728lf);
    p = fma(p, v, -0.14285714272217367lf);
    p = fma(p, v, 0.19999999999776746lf);
    p = fma(p, v, -0.33333333333332055lf);
    return p;
}

// @routine tanh_series_f64
// tanh(x) = x + x^3 P(x^2) on [0, 0.625],
// with a relative error of 0.098 * 2^-53.
double tanh_series_f64(double v) {
    precise double p = -1.6125811431443825e-05lf;
    p = fma(p, v, 7.726250570128854e-05lf);
    p = fma(p, v, -0.00022867766566827687lf);
    p = fma(p, v, 0.0005863782730117663lf);
    p = fma(p, v, -0.0014549797975437172lf);
    p = fma(p, v, 0.0035919937430113707lf);
    p = fma(p, v, -0.008863221645829103lf);
    p = fma(p, v, 0.021869487632715515lf);
    p = fma(p, v, -0.053968253934176424lf);
    p = fma(p, v, 0.13333333333269665lf);
    p = fma(p, v, -0.33333333333332926lf);
    return p;
}
