// Written by scripts/derive_coefficients.py. Change that, and run it again.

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

// @routine SQRT_HALF_f64
const dvec2 SQRT_HALF_f64 =
    dvec2(0.7071067811865476lf, -4.833646656726457e-17lf);

// @routine LOG_SQRT_TURN_f64
const double LOG_SQRT_TURN_f64 =
    double(0.9189385332046728lf);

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

// @routine erf_series_f64
// erf(x) = x + x P(x^2) on [0, 1],
// with a relative error of 0.12 * 2^-53.
double erf_series_f64(double v) {
    precise double p = -7.775927610687788e-10lf;
    p = fma(p, v, 1.3708861425261511e-08lf);
    p = fma(p, v, -1.620575683227008e-07lf);
    p = fma(p, v, 1.644704719034028e-06lf);
    p = fma(p, v, -1.492470417299417e-05lf);
    p = fma(p, v, 0.0001205529305909899lf);
    p = fma(p, v, -0.0008548325907350536lf);
    p = fma(p, v, 0.0052239776055093lf);
    p = fma(p, v, -0.02686617064300606lf);
    p = fma(p, v, 0.11283791670943145lf);
    p = fma(p, v, -0.3761263890318347lf);
    p = fma(p, v, 0.12837916709551256lf);
    return p;
}

// @routine erfc_series_f64
// (1 + 2 z) exp(z^2) erfc(z) = 1 + P(x), where x = (z - 4) / (z + 4), on [-0.78, 0.75],
// with a relative error of 0.29 * 2^-53.
double erfc_series_f64(double v) {
    precise double p = -9.084158243095306e-09lf;
    p = fma(p, v, 7.387439213485542e-08lf);
    p = fma(p, v, 5.834815899440931e-08lf);
    p = fma(p, v, -7.811116226193416e-07lf);
    p = fma(p, v, 3.097219940454075e-07lf);
    p = fma(p, v, 5.678363449525442e-06lf);
    p = fma(p, v, -1.1231305827028637e-05lf);
    p = fma(p, v, -2.438539862683291e-05lf);
    p = fma(p, v, 0.00015062505619335554lf);
    p = fma(p, v, -0.00019926056889430966lf);
    p = fma(p, v, -0.0007577740640821622lf);
    p = fma(p, v, 0.00503197066267216lf);
    p = fma(p, v, -0.016197733948569343lf);
    p = fma(p, v, 0.037167515464449366lf);
    p = fma(p, v, -0.06633036582109135lf);
    p = fma(p, v, 0.0937328350026467lf);
    p = fma(p, v, -0.10103906603593696lf);
    p = fma(p, v, 0.06809705425457635lf);
    p = fma(p, v, 0.015379652102613772lf);
    p = fma(p, v, -0.13962111684056158lf);
    p = fma(p, v, 0.23299511862555253lf);
    return p;
}

// @routine erfinv_series_f64
// erfinv(x) = x + x P(x^2) on [0, 0.75],
// with a relative error of 0.16 * 2^-53.
double erfinv_series_f64(double v) {
    precise double p = 25.201604497839714lf;
    p = fma(p, v, -129.54071091232183lf);
    p = fma(p, v, 313.6115708374856lf);
    p = fma(p, v, -472.0046614479317lf);
    p = fma(p, v, 493.2674611060559lf);
    p = fma(p, v, -378.91502993799986lf);
    p = fma(p, v, 221.24741540638746lf);
    p = fma(p, v, -100.11600328264544lf);
    p = fma(p, v, 35.55904597194116lf);
    p = fma(p, v, -9.923471086462877lf);
    p = fma(p, v, 2.2167090448461813lf);
    p = fma(p, v, -0.35514212779116966lf);
    p = fma(p, v, 0.07925437779456089lf);
    p = fma(p, v, 0.02638045208403719lf);
    p = fma(p, v, 0.03687937712029244lf);
    p = fma(p, v, 0.04281318167619909lf);
    p = fma(p, v, 0.0517322225677253lf);
    p = fma(p, v, 0.0649595928917454lf);
    p = fma(p, v, 0.08655212963759168lf);
    p = fma(p, v, 0.127556175302347lf);
    p = fma(p, v, 0.2320136665346644lf);
    p = fma(p, v, -0.11377307454724199lf);
    return p;
}

// @routine erfcinv_near_series_f64
// erfcinv(exp(-t^2)) = t + P(x), where t = 2 + x, on [-0.875, 1],
// with a relative error of 0.056 * 2^-53.
double erfcinv_near_series_f64(double v) {
    precise double p = -6.44221498152281e-10lf;
    p = fma(p, v, 2.3336638036265273e-09lf);
    p = fma(p, v, -2.195752654272501e-09lf);
    p = fma(p, v, -1.0375600740006824e-09lf);
    p = fma(p, v, 3.739352766797626e-09lf);
    p = fma(p, v, -1.4686259122132501e-08lf);
    p = fma(p, v, 6.264442965402922e-08lf);
    p = fma(p, v, -1.8469090038656665e-07lf);
    p = fma(p, v, 4.379208866083201e-07lf);
    p = fma(p, v, -8.949717896191181e-07lf);
    p = fma(p, v, 1.4977491171852495e-06lf);
    p = fma(p, v, -1.563776606155476e-06lf);
    p = fma(p, v, -1.6102914787905886e-06lf);
    p = fma(p, v, 1.634068984396131e-05lf);
    p = fma(p, v, -6.484247743956115e-05lf);
    p = fma(p, v, 0.00020030434525142304lf);
    p = fma(p, v, -0.0005371023084943433lf);
    p = fma(p, v, 0.0012898648063146634lf);
    p = fma(p, v, -0.0027734534224652034lf);
    p = fma(p, v, 0.005152084518738817lf);
    p = fma(p, v, -0.007155583524959087lf);
    p = fma(p, v, 0.0008943139900687818lf);
    p = fma(p, v, 0.04955302317104722lf);
    p = fma(p, v, -0.3318116839415035lf);
    return p;
}

// @routine erfcinv_middle_series_f64
// erfcinv(exp(-t^2)) = t + P(x), where t = 5 + x, on [-2, 3],
// with a relative error of 0.057 * 2^-53.
double erfcinv_middle_series_f64(double v) {
    precise double p = -4.467658552590323e-19lf;
    p = fma(p, v, 7.979769235885653e-18lf);
    p = fma(p, v, -6.209071444184425e-17lf);
    p = fma(p, v, 3.0920773105734795e-16lf);
    p = fma(p, v, -1.4704664910705297e-15lf);
    p = fma(p, v, 8.418354721014904e-15lf);
    p = fma(p, v, -4.911652519750963e-14lf);
    p = fma(p, v, 2.6631618242810056e-13lf);
    p = fma(p, v, -1.393395030670715e-12lf);
    p = fma(p, v, 7.204286470739692e-12lf);
    p = fma(p, v, -3.6590361853607115e-11lf);
    p = fma(p, v, 1.8134307366808499e-10lf);
    p = fma(p, v, -8.73528436767118e-10lf);
    p = fma(p, v, 4.0608609896756315e-09lf);
    p = fma(p, v, -1.796964430447608e-08lf);
    p = fma(p, v, 7.361555429567816e-08lf);
    p = fma(p, v, -2.60737575419604e-07lf);
    p = fma(p, v, 6.135720369164481e-07lf);
    p = fma(p, v, 1.314893316981991e-06lf);
    p = fma(p, v, -3.4487505877184066e-05lf);
    p = fma(p, v, 0.0003541235659150887lf);
    p = fma(p, v, -0.0030158730362200713lf);
    p = fma(p, v, 0.024620686646580778lf);
    p = fma(p, v, -0.22061514136666446lf);
    return p;
}

// @routine erfcinv_far_series_f64
// erfcinv(exp(-t^2)) = t + P(x), where t = 16 + x, on [-8, 11.5],
// with a relative error of 0.17 * 2^-53.
double erfcinv_far_series_f64(double v) {
    precise double p = 4.488360723555624e-34lf;
    p = fma(p, v, -2.591922874659511e-32lf);
    p = fma(p, v, 4.929254394046025e-31lf);
    p = fma(p, v, -1.0998977567108874e-30lf);
    p = fma(p, v, -6.978900074469788e-29lf);
    p = fma(p, v, 3.5148406729094185e-28lf);
    p = fma(p, v, 1.1239947127026297e-26lf);
    p = fma(p, v, -1.2671113260222073e-25lf);
    p = fma(p, v, -2.7786703312131037e-25lf);
    p = fma(p, v, 1.1700877935829312e-23lf);
    p = fma(p, v, -1.3595926773793835e-22lf);
    p = fma(p, v, 3.333724881008004e-21lf);
    p = fma(p, v, -8.608001139455381e-20lf);
    p = fma(p, v, 1.8539890671787802e-18lf);
    p = fma(p, v, -3.734269635304528e-17lf);
    p = fma(p, v, 7.341630786092824e-16lf);
    p = fma(p, v, -1.4163140577856101e-14lf);
    p = fma(p, v, 2.6927728725816013e-13lf);
    p = fma(p, v, -5.06982859027202e-12lf);
    p = fma(p, v, 9.488084442824086e-11lf);
    p = fma(p, v, -1.7708883640909032e-09lf);
    p = fma(p, v, 3.307626893656065e-08lf);
    p = fma(p, v, -6.20785313636171e-07lf);
    p = fma(p, v, 1.1776071665938995e-05lf);
    p = fma(p, v, -0.0002280509127293605lf);
    p = fma(p, v, 0.004608406429725311lf);
    p = fma(p, v, -0.10472887443968373lf);
    return p;
}

// @routine gammaln_series_f64
// gammaln(2 + x) = x/2 + x P(x) on [-0.5, 0.5],
// with a relative error of 0.12 * 2^-53.
double gammaln_series_f64(double v) {
    precise double p = 2.9443129440955124e-07lf;
    p = fma(p, v, -5.81516910826172e-07lf);
    p = fma(p, v, 9.032709727544884e-07lf);
    p = fma(p, v, -1.9739125337744036e-06lf);
    p = fma(p, v, 4.392106054652231e-06lf);
    p = fma(p, v, -9.456456223903647e-06lf);
    p = fma(p, v, 2.0503854904270446e-05lf);
    p = fma(p, v, -4.492369007878232e-05lf);
    p = fma(p, v, 9.945790615310412e-05lf);
    p = fma(p, v, -0.00022315498223688762lf);
    p = fma(p, v, 0.0005096694976394623lf);
    p = fma(p, v, -0.0011927539006530896lf);
    p = fma(p, v, 0.002890510331761137lf);
    p = fma(p, v, -0.007385551028948802lf);
    p = fma(p, v, 0.02058080842776677lf);
    p = fma(p, v, -0.06735230105319541lf);
    p = fma(p, v, 0.3224670334241133lf);
    p = fma(p, v, -0.07721566490153287lf);
    return p;
}

// @routine stirling_series_f64
// 1 + log(n! / (sqrt(2 pi n) (n / e)^n)) = 1 + x P(x^2), where x = 1 / n, on [0, 0.125],
// with a relative error of 0.022 * 2^-53.
double stirling_series_f64(double v) {
    precise double p = -0.0016360683769153503lf;
    p = fma(p, v, 0.0008365784498768791lf);
    p = fma(p, v, -0.0005951916911806313lf);
    p = fma(p, v, 0.0007936505915152123lf);
    p = fma(p, v, -0.00277777777740643lf);
    p = fma(p, v, 0.08333333333333315lf);
    return p;
}

// @routine reflection_series_f64
// 1 + log(pi x / sin(pi x)) = 1 + x^2 P(x^2) on [0, 0.5],
// with a relative error of 0.12 * 2^-53.
double reflection_series_f64(double v) {
    precise double p = 0.45460588898050047lf;
    p = fma(p, v, -0.29850273277811923lf);
    p = fma(p, v, 0.2885200806252495lf);
    p = fma(p, v, 0.03671464563123759lf);
    p = fma(p, v, 0.12462392624003385lf);
    p = fma(p, v, 0.12301616912861918lf);
    p = fma(p, v, 0.1430684263478243lf);
    p = fma(p, v, 0.16669347749045024lf);
    p = fma(p, v, 0.20019958159355206lf);
    p = fma(p, v, 0.25101931914034326lf);
    p = fma(p, v, 0.3391143543416803lf);
    p = fma(p, v, 0.5411616168525702lf);
    p = fma(p, v, 1.6449340668482353lf);
    return p;
}
