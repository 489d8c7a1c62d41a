/** Results as text for people, and as CSV or JSON for programs. */
@NullMarked
package io.icewake.console.output;

import org.jspecify.annotations.NullMarked;
