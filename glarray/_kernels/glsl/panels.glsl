// What the factorizations' kernels share. _routines/linalg/factorizations/panels.py has the plan.
//
// `result` holds COUNT matrices of ROWS x COLUMNS by columns, which are PITCH apart. A task has
// THREADS threads and owns a panel of up to WIDTH columns of one matrix. Beyond that it uses only
// columns that no one writes in this launch. The panels at column START have more to do than the
// others, so they come first and in groups of their own: a group's tasks pass the same barriers.

// @routine meet_group
// Afterwards the whole group sees what any of it wrote before, in buffers as in shared memory.
void meet_group() {
    groupMemoryBarrier();
    barrier();
}

// @routine own_panel
struct Panel {
    uint matrix, first, end;
    bool is_spare;  // past the last task: its threads pass the barriers, and write nothing
} own_panel;
uint local_task, thread;  // the task's number in its group, and the thread's in its task

void take_panel() {
    uint group_tasks = gl_WorkGroupSize.x / THREADS;
    uint leading = (COUNT + group_tasks - 1u) / group_tasks * group_tasks;
    local_task = gl_LocalInvocationID.x / THREADS;
    thread = gl_LocalInvocationID.x % THREADS;
    uint task = GROUP * group_tasks + local_task, last = COUNT - 1u;
    if (task >= leading) {
        task -= leading - COUNT;
        last = TASKS - 1u;
    }
    uint taken = min(task, last), first = START + taken / COUNT * WIDTH;
    own_panel = Panel(taken % COUNT, first, min(first + WIDTH, COLUMNS), task > last);
}

// @routine entry_$t for f32 f64 c64 c128
// @needs own_panel
$T entry_$t(uint i, uint j) { return result[(own_panel.matrix * COLUMNS + j) * PITCH + i]; }

void set_entry(uint i, uint j, $T x) {
    if (!own_panel.is_spare) result[(own_panel.matrix * COLUMNS + j) * PITCH + i] = x;
}

// What step k left in its column, which is in another array if there is one.
$T multiplier(uint i, uint k) {
#ifdef ACROSS
    return a0[OFFSET0 + own_panel.matrix * BETWEEN + i * DOWN + k * ACROSS];
#else
    return entry_$t(i, k);
#endif
}

// @routine as_number_$t for f32 f64
$T as_number_$t($R x) { return x; }

// @routine as_number_$t for c64 c128
// @needs from_real_$t
$T as_number_$t($R x) { return from_real_$t(x); }

// @routine largest_entry_$t for f32 f64 c64 c128
// @needs abs_$t entry_$t meet_group non_finite_$r
shared $R leading_sizes[gl_WorkGroupSize.x];
shared uint leading_places[gl_WorkGroupSize.x];

// The first t in [from, to) at which the entry at `origin + t * stride` is largest, and its size.
// NaN counts as infinite. The group has to meet again before the next search.
uint largest_entry_$t(uvec2 origin, uvec2 stride, uint from, uint to, out $R largest) {
    uint id = gl_LocalInvocationID.x, place = from;
    largest = $R(0);
    for (uint t = from + thread; t < to; t += THREADS) {
        $R size = abs_$t(entry_$t(origin.x + t * stride.x, origin.y + t * stride.y));
        if (isnan(size)) size = INFINITE_$r;
        if (size > largest) {
            largest = size;
            place = t;
        }
    }
    leading_sizes[id] = largest;
    leading_places[id] = place;
    meet_group();
    for (uint reach = THREADS / 2u; reach > 0u; reach /= 2u) {
        if (thread < reach) {
            $R size = leading_sizes[id + reach];
            uint rival = leading_places[id + reach];
            if (size > largest || size == largest && rival < place) {
                leading_sizes[id] = largest = size;
                leading_places[id] = place = rival;
            }
        }
        meet_group();
    }
    largest = leading_sizes[id - thread];
    return leading_places[id - thread];
}

// @routine sum_of_lanes_$t for f32 f64 c64 c128
// @needs meet_group
shared $T lane_sums_$t[gl_WorkGroupSize.x];

// The sum over a run of neighbouring invocations, of which this is number `lane`. It is the same
// for all of them. A run may be cut short by the end of its task only if it is not `busy`.
$T sum_of_lanes_$t($T x, uint lane, uint lanes, bool busy) {
    uint id = gl_LocalInvocationID.x;
    lane_sums_$t[id] = x;
    meet_group();
    for (uint left = lanes; left > 1u;) {
        uint reach = (left + 1u) / 2u;
        if (busy && lane + reach < left) lane_sums_$t[id] += lane_sums_$t[id + reach];
        left = reach;
        meet_group();
    }
    x = lane_sums_$t[id - lane];
    meet_group();
    return x;
}
