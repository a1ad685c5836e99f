package io.etltrail.boot;

import io.etltrail.EtlTrailBuilder;

/** A bean that sets what properties cannot, such as a key function. It is called after the properties are applied. */
@FunctionalInterface
public interface EtlTrailCustomizer {

    void customize(EtlTrailBuilder builder);
}
