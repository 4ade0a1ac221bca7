// Gives each of N workers one of N jobs at the least total cost: the textbook loop over the sets of taken jobs.
// Input: `N`, then each worker's N costs. Build: g++ -O3 -march=native assignment.cpp
#include <algorithm>
#include <cstdio>
#include <vector>

int main() {
    static int cost[24][24];
    int count;
    if (scanf("%d", &count) != 1) return 2;
    for (int worker = 0; worker < count; worker++)
        for (int job = 0; job < count; job++)
            if (scanf("%d", &cost[worker][job]) != 1) return 2;
    std::vector<int> best(1u << count);
    for (unsigned taken = 1; taken < 1u << count; taken++) {
        const int* costs = cost[__builtin_popcount(taken) - 1];
        int least = 1 << 30;
        for (unsigned jobs = taken; jobs; jobs &= jobs - 1)
            least = std::min(least, best[taken ^ (jobs & -jobs)] + costs[__builtin_ctz(jobs)]);
        best[taken] = least;
    }
    printf("%d\n", best.back());
}
