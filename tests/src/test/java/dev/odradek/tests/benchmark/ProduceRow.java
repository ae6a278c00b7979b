package dev.odradek.tests.benchmark;

import java.util.List;

/** Compares the three shared brokers under Apache's producer. */
record ProduceRow(String name, Traffic traffic) implements Row {
    @Override
    public List<Figure> measure(Trial trial) {
        return traffic.measure(trial, name);
    }
}
