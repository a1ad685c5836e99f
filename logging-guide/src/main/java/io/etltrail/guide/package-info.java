/** The long-running application that docs/guide.md takes to production. It uses only EtlTrail's public API. */
@NullMarked
package io.etltrail.guide;

import org.jspecify.annotations.NullMarked;
