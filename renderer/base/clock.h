// Wall time, for measuring how long something took.
#pragma once

double clock_ms(void);
