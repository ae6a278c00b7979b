package dev.odradek.tests.benchmark;

import dev.odradek.tests.harness.Implementation;

/** One number from one round: what {@code contender}, as the server or as the client, reached in a row. */
record Figure(String row, Unit unit, Implementation contender, double value) {
    record Unit(String label, boolean higherIsBetter) {}
}
