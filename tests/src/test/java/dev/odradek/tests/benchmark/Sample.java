package dev.odradek.tests.benchmark;

import dev.odradek.tests.harness.Implementation;

/** One server's result for one row in one round. A megabyte is 10^6 bytes of record values. */
record Sample(Row row, Implementation server, double megabytesPerSecond, double cpuSecondsPerGigabyte) {}
